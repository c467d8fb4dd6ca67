apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: access-log
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/access-log/input
  streaming:
    mapper: python3 parse.py
    reducer: python3 report.py
    keyFields: 2 # the day and the path
    namedOutputs: true # the first field, the day, names the folder for the rest of the line
  files:
    - name: parse.py
      from: s3://examples/access-log/parse.py
    - name: report.py
      from: s3://examples/access-log/report.py
  output:
    path: s3://examples/access-log/output
