apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: join
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  steps:
    - name: join
      inputs:
        - name: products
          paths:
            - s3://examples/join/input/products.csv
          format: csv
          header: true
        - name: orders
          paths:
            - s3://examples/join/input/orders
          format: csv
          header: true
      java:
        class: io.kubemapreduce.examples.Join
  output:
    path: s3://examples/join/output
    format: csv
