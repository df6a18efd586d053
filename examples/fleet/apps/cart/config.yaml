team: checkout
version: 1.4.2
