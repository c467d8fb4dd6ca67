apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: top-n
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/top-n/input
    splitSize: 64 # so small that each file gets a map of its own
  java:
    class: io.kubemapreduce.examples.TopN
  parameters:
    LIMIT: "3"
  output:
    path: s3://examples/top-n/output
