apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: kmr-operator, namespace: kube-mapreduce}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: operator}
  policyTypes: [Ingress]
  ingress:
    {{- include "kmr.metricsIngress" . | nindent 4 }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: kmr-agent, namespace: kube-mapreduce}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: agent}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7071}]
      from:
        - namespaceSelector: {}
          podSelector:
            matchExpressions: [{key: kubemapreduce.io/job, operator: Exists}]
    # kmr put, ls and rm come through the API server, which no selector can name.
    - ports: [{port: 7072}]
    {{- include "kmr.metricsIngress" . | nindent 4 }}
