apiVersion: batch/v1
kind: Job
metadata:
  name: unseen-migrate
spec:
  backoffLimit: 4
  # A job can't be changed, so it clears itself away before the next upgrade.
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: migrate
          image: unseen
          args: [serve, --migrate-only]
          envFrom:
            - secretRef: {name: unseen}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
