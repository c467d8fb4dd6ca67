# For each namespace that runs jobs: kubectl apply -n NAMESPACE -f deploy/job-network-policy.yaml
# Only a coordinator listens, and only for the operator and the namespace's own workers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: kmr-jobs}
spec:
  podSelector:
    matchExpressions: [{key: kubemapreduce.io/job, operator: Exists}]
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7070}]
      from:
        - podSelector:
            matchExpressions: [{key: kubemapreduce.io/job, operator: Exists}]
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-mapreduce}
          podSelector:
            matchLabels: {app.kubernetes.io/component: operator}
