# A shared server: SKILLQUAY_AUTH_TOKEN=... docker compose up. See docs/deploy.md.
# To have people sign in (--oidc-issuer), use deploy/sign-in/compose.yaml instead.
services:
  skillquay:
    build: .
    command: ["--http"]
    environment:
      SKILLQUAY_AUTH_TOKEN: ${SKILLQUAY_AUTH_TOKEN:?set it to the token that clients will present}
      # A git URL or the URL of a manifest.json. Without one, the folder mounted below is served.
      SKILLQUAY_SOURCE: ${SKILLQUAY_SOURCE:-.}
      SKILLQUAY_SOURCE_TOKEN: ${SKILLQUAY_SOURCE_TOKEN:-}
    volumes:
      # A checkout's root rather than a folder in it, so that its ignore rules and history come along.
      - ${SKILLQUAY_FOLDER:-.}:/skills:ro
      - cache:/cache
    ports:
      # The token travels in the clear, so other machines should come through a TLS proxy.
      - 127.0.0.1:${PORT:-3000}:3000
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  cache:
