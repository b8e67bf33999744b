apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: doorbuster
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: doorbuster }
