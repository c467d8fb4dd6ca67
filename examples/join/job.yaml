apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: join
spec:
  input:
    paths:
      - input/products.csv
      - input/orders
    format: csv
    header: true
  java:
    class: io.kubemapreduce.examples.Join
  output:
    path: output
    format: csv
