apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: sort-script
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/sort-script/input
  streaming:
    mapper: cat # with no reducer, the sorted lines are the output
  output:
    path: s3://examples/sort-script/output
