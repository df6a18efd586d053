apiVersion: v2
name: deltaset
description: Turns Argo CD ApplicationSets into Applications, doing work in proportion to what changed
type: application
version: 0.1.0
appVersion: 0.1.0
