apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: grep
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/grep/input
  streaming:
    # grep exits with 1 when a split has no match, which is no failure here.
    mapper: grep -E -- "$PATTERN" || test $? = 1
  parameters:
    PATTERN: WARN|ERROR
  reduce:
    partitions: 0 # nothing is sorted, and each map writes a part file
  output:
    path: s3://examples/grep/output
