# Two replicas in front of a published catalog. Set the image and SKILLQUAY_SOURCE; docs/deploy.md has the rest.
# To have people sign in (--oidc-issuer), add sign-in/kubernetes-patch.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: skillquay
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: skillquay
  template:
    metadata:
      labels:
        app.kubernetes.io/name: skillquay
    spec:
      automountServiceAccountToken: false
      # The Service's name would fill the environment with SKILLQUAY_ variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: skillquay
      containers:
        - name: skillquay
          image: registry.example.com/skillquay:0.3.0
          # --url is the address of your Ingress. Links to a skill's scripts start with it.
          args: ["--http", "--url=https://skills.example.com/mcp"]
          env:
            - name: SKILLQUAY_SOURCE
              value: https://skills.example.com/manifest.json
            - name: SKILLQUAY_AUTH_TOKEN
              valueFrom:
                secretKeyRef:
                  name: skillquay
                  key: auth-token
            - name: SKILLQUAY_SOURCE_TOKEN
              valueFrom:
                secretKeyRef:
                  name: skillquay
                  key: source-token
                  optional: true
          ports:
            - name: http
              containerPort: 3000
          # The port opens once the catalog is ready to search, which a first clone may put off for minutes.
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 20
            timeoutSeconds: 10
          lifecycle:
            # Keeps serving while the Service learns that this pod is going.
            preStop:
              sleep:
                seconds: 5
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: cache
              mountPath: /cache
      volumes:
        - name: cache
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: skillquay
spec:
  selector:
    app.kubernetes.io/name: skillquay
  ports:
    - name: http
      port: 80
      targetPort: http
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: skillquay
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: skillquay
