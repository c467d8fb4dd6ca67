apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kmr-agent
  namespace: kube-mapreduce
  labels: {app.kubernetes.io/name: kube-mapreduce, app.kubernetes.io/component: agent}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: kube-mapreduce, app.kubernetes.io/component: agent}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kube-mapreduce, app.kubernetes.io/component: agent}
    spec:
      serviceAccountName: kmr-agent
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/os: linux}
      # Any node may run a map pod or hold a dataset.
      tolerations:
        - operator: Exists
      containers:
        - name: agent
          image: kube-mapreduce
          args: [agent]
          ports:
            - {name: http, containerPort: 7071}
            - {name: datasets, containerPort: 7072}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            # A busy node answers late, and an unready agent holds up every job that needs it.
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            # The kubelet creates the data directory for root. With no capabilities, root is only an owner.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: installation, mountPath: /etc/kmr/installation}
            - {name: signing-key, mountPath: /etc/kmr/signing}
            - {name: data, mountPath: /var/lib/kmr}
      volumes:
        - name: installation
          configMap: {name: kmr-installation}
        # The operator creates it when it first starts.
        - name: signing-key
          secret: {secretName: kmr-signing-key}
        - name: data
          hostPath: {path: /var/lib/kmr, type: DirectoryOrCreate}
