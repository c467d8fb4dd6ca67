# Adds jobs to the built-in roles: whoever may run pods in a namespace may run jobs there.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kmr-edit
  labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}
rules:
  - apiGroups: [kubemapreduce.io]
    resources: [mapreducejobs]
    verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kmr-view
  labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}
rules:
  - apiGroups: [kubemapreduce.io]
    resources: [mapreducejobs]
    verbs: [get, list, watch]
