apiVersion: v1
kind: ServiceAccount
metadata: {name: kmr-operator, namespace: kube-mapreduce}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kmr-operator}
rules:
  - apiGroups: [kubemapreduce.io]
    resources: [mapreducejobs]
    verbs: [get, list, watch, delete] # delete is for ttlSecondsAfterFinished
  - apiGroups: [kubemapreduce.io]
    resources: [mapreducejobs/status]
    verbs: [update]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, create, patch, delete] # patch tells an early worker its coordinator's address
  # Each job's token and manifest. The operator cannot read any user's Secret.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  # Nodes for their zones and health; events for volumes that do not mount.
  - apiGroups: [""]
    resources: [nodes, events]
    verbs: [list, watch]
  # A job's phases and retries, for kubectl describe.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, get, patch, update]
  # The annotations that keep an autoscaler from removing a node with map output.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kmr-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kmr-operator}
subjects:
  - {kind: ServiceAccount, name: kmr-operator, namespace: kube-mapreduce}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: kmr-operator, namespace: kube-mapreduce}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [kmr-signing-key]
    verbs: [get]
  # Its own pod, to learn the default image for jobs.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create, get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: kmr-operator, namespace: kube-mapreduce}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kmr-operator}
subjects:
  - {kind: ServiceAccount, name: kmr-operator, namespace: kube-mapreduce}
