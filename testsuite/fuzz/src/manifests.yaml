apiVersion: v1
kind: Secret
metadata: { name: keys, namespace: shop }
stringData: { password: hunter2 }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
data:
  mode: "$(fast)"
  script: |
    echo one
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: shop }
spec:
  replicas: 2
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
      - name: web
        image: web:1
        envFrom:
        - configMapRef: { name: settings }
        - secretRef: { name: keys }
        resources:
          limits: { memory: 1Gi, cpu: 0.5 }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: shop }
spec:
  selector: { app: web }
  ports:
  - port: 80
