apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: near-duplicates
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/near-duplicates/input
  files:
    - name: duplicates.py
      from: s3://examples/near-duplicates/duplicates.py
  steps:
    - name: edges
      streaming:
        mapper: python3 duplicates.py bands
        reducer: python3 duplicates.py edges
    - name: start
      streaming: {mapper: cat, reducer: python3 duplicates.py start}
    - name: offer
      inputs:
        - step: start # from the second round on, the result of least
        - step: edges
      streaming: {mapper: cat, reducer: python3 duplicates.py offer}
    - name: least
      streaming: {mapper: cat, reducer: python3 duplicates.py least}
      repeat: {from: offer, rounds: 40, untilZero: labels.changed}
    - name: annotate
      inputs:
        - step: least
        - paths:
            - s3://examples/near-duplicates/input
      streaming: {mapper: cat, reducer: python3 duplicates.py annotate}
  output:
    path: s3://examples/near-duplicates/output
