apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: clean-trips
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/clean-trips/input
    format: parquet # with no columns, the script gets each row as a line of JSON
  streaming:
    mapper: python3 clean.py
    prints: json
  files:
    - name: clean.py
      from: s3://examples/clean-trips/clean.py
  reduce:
    partitions: 0
  output:
    path: s3://examples/clean-trips/output
    format: parquet
    columns: # other members of the script's objects are left out
      - {name: id, type: long}
      - {name: started, type: timestamp}
      - {name: seconds, type: long}
      - {name: origin}
      - {name: destination}
      - {name: fare, type: "decimal(8,2)"}
      - {name: member, type: boolean}
      - {name: day, type: date}
    partitionBy: [day] # folders such as day=2025-03-03
