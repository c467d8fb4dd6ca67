apiVersion: apps/v1
kind: Deployment
metadata:
  name: kmr-operator
  namespace: kube-mapreduce
  labels: {app.kubernetes.io/name: kube-mapreduce, app.kubernetes.io/component: operator}
spec:
  # Replicas elect a leader. A second one shortens the pause after the first has died.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: kube-mapreduce, app.kubernetes.io/component: operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kube-mapreduce, app.kubernetes.io/component: operator}
    spec:
      serviceAccountName: kmr-operator
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/os: linux}
      # By default the pod would sit on a dead node for five minutes.
      tolerations:
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
      containers:
        - name: operator
          image: kube-mapreduce
          args: [operator]
          env:
            - name: KMR_POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: installation, mountPath: /etc/kmr/installation}
      volumes:
        - name: installation
          configMap: {name: kmr-installation}
