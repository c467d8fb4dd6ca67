apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: pagerank
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/pagerank/input
  steps:
    - name: links
      java: {class: io.kubemapreduce.examples.PageRank$Links}
    - name: start
      java: {class: io.kubemapreduce.examples.PageRank$Start}
      reduce: {partitions: 0}
    - name: spread
      inputs:
        - {name: ranks, step: start} # from the second round on, the result of sum
        - {name: links, step: links}
      java: {class: io.kubemapreduce.examples.PageRank$Spread}
    - name: sum
      java: {class: io.kubemapreduce.examples.PageRank$Sum}
      repeat: {from: spread, rounds: 10}
  output:
    path: s3://examples/pagerank/output
