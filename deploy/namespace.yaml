apiVersion: v1
kind: Namespace
metadata:
  name: kube-mapreduce
  labels:
    # The agents mount hostPath volumes, which no stricter level allows.
    pod-security.kubernetes.io/enforce: privileged
