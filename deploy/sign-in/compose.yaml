# A shared server that people sign in to. See docs/sign-in.md.
services:
  skillquay:
    build: ../..
    command:
      - --http
      - --url=${PUBLIC_URL:?set it to the public address of the server, such as https://skills.example.com/mcp}
      - --oidc-issuer=${OIDC_ISSUER:?set it to the issuer URL of your identity provider}
      # Each may be a list, separated by commas.
      - --oidc-audience=${OIDC_AUDIENCE:-${PUBLIC_URL}}
      - --oidc-scope=${OIDC_SCOPE:-skills}
    environment:
      SKILLQUAY_LINK_SECRET: ${SKILLQUAY_LINK_SECRET:?set it to the output of openssl rand -hex 32}
      # Optional, for machines. It opens no source that has groups.
      SKILLQUAY_AUTH_TOKEN: ${SKILLQUAY_AUTH_TOKEN:-}
      # The variable that tokenEnv names in skillquay.yaml.
      SKILLS_GIT_TOKEN: ${SKILLS_GIT_TOKEN:-}
    volumes:
      # The folder with skillquay.yaml, which lists the sources and their groups.
      - ${SKILLQUAY_FOLDER:-.}:/skills:ro
      - cache:/cache
    ports:
      # Put the TLS proxy that answers at PUBLIC_URL in front of this port.
      - 127.0.0.1:${PORT:-3000}:3000
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  cache:
