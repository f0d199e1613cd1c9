# Adds sign-in and groups to the Deployment in deploy/kubernetes.yaml. See docs/sign-in.md.
spec:
  template:
    spec:
      containers:
        - name: skillquay
          args:
            - --http
            - --url=https://skills.example.com/mcp
            - --oidc-issuer=https://id.example.com/realms/example
            - --oidc-scope=skills
          env:
            # Only a config on the server's own disk may list sources and their groups.
            - name: SKILLQUAY_SOURCE
              value: /skills
            # Every replica needs the same one.
            - name: SKILLQUAY_LINK_SECRET
              valueFrom:
                secretKeyRef: { name: skillquay, key: link-secret }
            # For machines. It opens no source that has groups.
            - name: SKILLQUAY_AUTH_TOKEN
              valueFrom:
                secretKeyRef: { name: skillquay, key: auth-token, optional: true }
            # The variable that tokenEnv names in skillquay.yaml.
            - name: SKILLS_GIT_TOKEN
              valueFrom:
                secretKeyRef: { name: skillquay, key: git-token, optional: true }
          volumeMounts:
            - name: config
              mountPath: /skills
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: skillquay
