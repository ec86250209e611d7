apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - migrate.yaml
  - deployment.yaml
  - service.yaml
images:
  # Name the image that you built and pushed.
  - name: unseen
    newName: registry.example.com/unseen
    newTag: 0.2.0
