apiVersion: v1
kind: Service
metadata:
  name: doorbuster
spec:
  ports:
    - { name: http, port: 80, targetPort: http }
