apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: join
spec:
  steps:
    - name: join
      inputs:
        - name: products
          paths:
            - input/products.csv
          format: csv
          header: true
        - name: orders
          paths:
            - input/orders
          format: csv
          header: true
      java:
        class: io.kubemapreduce.examples.Join
  output:
    path: output
    format: csv
