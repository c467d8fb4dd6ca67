apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: "{{name}}"
spec:
  # For input and output in S3. On a cluster, the Secret holds AWS_ACCESS_KEY_ID and
  # AWS_SECRET_ACCESS_KEY. A local run takes them from the environment.
  # storage:
  #   endpoint: https://s3.example.com
  #   credentialsSecret: storage-keys
  input:
    paths:
      - input
  streaming:
    mapper: python3 mapper.py
    combiner: python3 reducer.py # a sum of sums is the same sum
    reducer: python3 reducer.py
  files:
    - name: mapper.py
      from: mapper.py
    - name: reducer.py
      from: reducer.py
  parameters:
    MIN_LENGTH: "3"
  reduce:
    partitions: 1
  output:
    path: output
