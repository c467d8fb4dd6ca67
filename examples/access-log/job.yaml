apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: access-log
spec:
  input:
    paths:
      - input
  streaming:
    mapper: python3 parse.py
    reducer: python3 report.py
    keyFields: 2 # the day and the path
    namedOutputs: true # the first field, the day, names the folder for the rest of the line
  files:
    - name: parse.py
      from: parse.py
    - name: report.py
      from: report.py
  output:
    path: output
