apiVersion: v2
name: muster
description: Queues batch jobs on Kubernetes and starts each one whole, or not at all
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [gang-scheduling, batch, queue, gpu]
