apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: fares
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/fares/input
  java:
    class: io.kubemapreduce.examples.Fares
  output:
    path: s3://examples/fares/output
