apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: wordcount-script
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/wordcount-script/input
  streaming:
    mapper: awk '{ for (i = 1; i <= NF; i++) print $i "\t1" }'
    combiner: awk -f sum.awk
    reducer: awk -f sum.awk
  files:
    - name: sum.awk
      from: s3://examples/wordcount-script/sum.awk
  reduce:
    partitions: 2
  output:
    path: s3://examples/wordcount-script/output
