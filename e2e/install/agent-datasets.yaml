apiVersion: apps/v1
kind: DaemonSet
metadata: {name: kmr-agent, namespace: kube-mapreduce}
spec:
  template:
    spec:
      containers:
        - name: agent
          volumeMounts:
            - {name: dataset-local, mountPath: /datasets/local, readOnly: true}
            - {name: dataset-replicas, mountPath: /datasets/replicas}
      volumes:
        - name: dataset-local
          hostPath: {path: /mnt/data/local, type: DirectoryOrCreate}
        - name: dataset-replicas
          hostPath: {path: /mnt/data/replicas, type: DirectoryOrCreate}
