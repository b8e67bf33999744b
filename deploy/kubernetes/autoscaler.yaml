apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: doorbuster
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: doorbuster }
  minReplicas: 3 # raise this before a sale: a crowd arrives faster than pods start
  maxReplicas: 10 # each opens a few dozen connections to MySQL
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 900 }
