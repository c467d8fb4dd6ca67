datasets:
  - {name: local, namespaces: [default]}
  - {name: replicas, replicated: true, writable: true, namespaces: [default]}
