apiVersion: v1
kind: Service
metadata:
  name: muster
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
spec:
  selector: {app.kubernetes.io/name: muster}
  ports:
  - {name: webhook, port: 443, targetPort: webhook}
  - {name: http, port: 8080, targetPort: http}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: muster
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
spec:
  replicas: 2
  # A replica that cannot start must not keep the other from starting.
  podManagementPolicy: Parallel
  serviceName: muster
  selector:
    matchLabels: {app.kubernetes.io/name: muster}
  template:
    metadata:
      labels: {app.kubernetes.io/name: muster}
    spec:
      serviceAccountName: muster
      enableServiceLinks: false
      # Above every class that a job can have been given, so that none of them preempts it.
      priorityClassName: system-cluster-critical
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: muster}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: musterd
        image: muster:0.1.0
        command: [musterd]
        args:
        - --data-dir=/var/lib/muster
        - --webhook-address=:9443
        - --http-address=:8080
        ports:
        - {name: webhook, containerPort: 9443}
        - {name: http, containerPort: 8080}
        # Not /readyz: that waits for a call through the Service, which only ready pods get.
        readinessProbe:
          httpGet: {path: /healthz, port: http}
          periodSeconds: 2
          timeoutSeconds: 5
        livenessProbe:
          httpGet: {path: /healthz, port: http}
          periodSeconds: 10
          timeoutSeconds: 5
          failureThreshold: 6
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: data, mountPath: /var/lib/muster}
  # SQLite needs a block volume: its write-ahead log does not work on NFS.
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: muster
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: muster}
---
# Some clusters, such as GKE's, admit a critical pod only where a quota covers it.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: muster-critical-pods
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
spec:
  hard: {pods: "10"}
  scopeSelector:
    matchExpressions:
    - {scopeName: PriorityClass, operator: In, values: [system-cluster-critical]}
