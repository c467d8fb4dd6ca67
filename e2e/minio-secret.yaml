# MinIO's well-known default keys, under the name that the examples use.
apiVersion: v1
kind: Secret
metadata: {name: minio, namespace: default}
stringData: {AWS_ACCESS_KEY_ID: minioadmin, AWS_SECRET_ACCESS_KEY: minioadmin}
