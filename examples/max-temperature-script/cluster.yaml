apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: max-temperature-script
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/max-temperature-script/input
    splitSize: 128 # so small that each file gets a map of its own
  streaming:
    mapper: awk -F, 'NF { print substr($1, 1, 4) "\t" $3 }'
    combiner: awk -f max.awk
    reducer: awk -f max.awk
  files:
    - name: max.awk
      from: s3://examples/max-temperature-script/max.awk
  output:
    path: s3://examples/max-temperature-script/output
