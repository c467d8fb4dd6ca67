# Settings for all jobs. See docs/operations.md.
splitSize: 64Mi
topologyLabel: topology.kubernetes.io/zone
cacheSize: 10Gi
jobDiskQuota: 100Gi
datasets: []
