team: discovery
version: 2.0.0
