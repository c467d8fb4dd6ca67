datasets:
  - {name: local, namespaces: [default]}
  - {name: replicas, replicated: true, namespaces: [default]}
