apiVersion: v1
kind: ConfigMap
metadata: {name: kmr-installation, namespace: kube-mapreduce}
data:
  installation.yaml: |
    {{- include "kmr.installation" . | nindent 4 }}
