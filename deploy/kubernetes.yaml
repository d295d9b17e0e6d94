# Needs the image in your registry, and a token:
#   kubectl create secret generic dos-oracle --from-literal=token="$(openssl rand -hex 32)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dos-oracle
spec:
  replicas: 2
  selector:
    matchLabels: { app: dos-oracle }
  template:
    metadata:
      labels: { app: dos-oracle }
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext: { runAsNonRoot: true, fsGroup: 1000 }
      containers:
        - name: dos-oracle
          image: dos-oracle:0.3.0
          # Node may count the machine's cores and not the pod's share, so the workers are counted here.
          args: [serve, --host, 0.0.0.0, --port, "8086", --workers, "2"]
          env:
            - name: DOS_ORACLE_TOKEN
              valueFrom:
                secretKeyRef: { name: dos-oracle, key: token }
          ports:
            - { name: http, containerPort: 8086 }
          resources:
            requests: { cpu: "2", memory: 512Mi }
            limits: { memory: 4Gi }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 30
            timeoutSeconds: 5
          lifecycle:
            # The Service stops sending calls here before SIGTERM closes the port.
            preStop:
              exec: { command: [sleep, "5"] }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            # "image import" unpacks archives there, and the root file system is read-only.
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: data
          emptyDir: {}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: dos-oracle
spec:
  selector: { app: dos-oracle }
  ports:
    - { name: http, port: 8086, targetPort: http }
