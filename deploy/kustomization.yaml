apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- jobqueue-crd.yaml
- queueconfig-crd.yaml
- queuesummary-crd.yaml
- queueusage-crd.yaml
- queuehistory-crd.yaml
- daemon-rbac.yaml
- publish-rbac.yaml
- tenant-rbac.yaml
- daemon.yaml
- webhook.yaml
- guards.yaml
