{{- $account := dict "root" . "name" "kmr-agent" }}
{{- include "kmr.serviceAccount" $account }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kmr-agent-jobs}
rules:
  # To learn when a job has ended or is gone, and delete its files.
  - apiGroups: [kubemapreduce.io]
    resources: [mapreducejobs]
    verbs: [get, list, watch]
{{- include "kmr.bindWhereJobsRun" $account }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kmr-agent}
rules:
  # To learn the namespace of whoever runs kmr put, ls or rm.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kmr-agent}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kmr-agent}
subjects:
  - {kind: ServiceAccount, name: kmr-agent, namespace: kube-mapreduce}
