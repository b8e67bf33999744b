# The nodes only: MySQL, Redis and an Ingress are yours. Their settings come from a Secret:
#
#   kubectl create secret generic doorbuster --from-env-file=node.env
#   kubectl apply -k .
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, disruption-budget.yaml, autoscaler.yaml]
labels:
  - pairs: { app.kubernetes.io/name: doorbuster }
    includeSelectors: true
images:
  - name: doorbuster
    newName: registry.example.com/doorbuster # where you pushed deploy/Dockerfile's image
    newTag: "1"
