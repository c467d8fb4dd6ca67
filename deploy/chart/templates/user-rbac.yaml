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
---
# For kmr put, ls and rm. Bind this and kmr-nodes to the people who use them. An agent still
# asks for a token of their own namespace, and opens only that namespace's datasets.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: kmr-datasets, namespace: kube-mapreduce}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods/proxy]
    verbs: [create]
  - apiGroups: [apps]
    resources: [daemonsets]
    resourceNames: [kmr-agent]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kmr-nodes}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
