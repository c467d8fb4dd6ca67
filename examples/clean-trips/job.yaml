apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: clean-trips
spec:
  input:
    paths:
      - input
    format: parquet # with no columns, the script gets each row as a line of JSON
  streaming:
    mapper: python3 clean.py
    prints: json
  files:
    - name: clean.py
      from: clean.py
  reduce:
    partitions: 0
  output:
    path: output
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
