apiVersion: apps/v1
kind: Deployment
metadata:
  name: unseen
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: unseen}
  template:
    metadata:
      labels: {app.kubernetes.io/name: unseen}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # The service named unseen would otherwise fill the environment with UNSEEN_* variables.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: unseen
          image: unseen
          env:
            # The names that browsers and HTTP clients call it by. Add your public one.
            - {name: UNSEEN_HTTP_NAMES, value: unseen}
          envFrom:
            - secretRef: {name: unseen}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          startupProbe:
            grpc: {port: 50051}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            grpc: {port: 50051, service: unseen.v1.UnseenService}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc: {port: 50051}
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
