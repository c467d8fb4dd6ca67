apiVersion: v1
kind: Namespace
metadata:
  name: kube-mapreduce
  labels:
    # The agents mount hostPath volumes, which no stricter level allows.
    pod-security.kubernetes.io/enforce: privileged
    pod-security.kubernetes.io/audit: privileged
    pod-security.kubernetes.io/warn: privileged
  annotations:
    # It holds the key that signed the tokens of the jobs, which also outlive the release.
    helm.sh/resource-policy: keep
