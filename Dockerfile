FROM node:24-trixie-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN ASTRO_TELEMETRY_DISABLED=1 npm run build && rm -r dist/packed

# Node itself, git and the bundle: no npm, and no node_modules.
FROM debian:trixie-slim
# git brings Perl, which none of the commands that we run need. A mounted checkout belongs to another user.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git openssh-client tini \
 && rm -rf /var/lib/apt/lists/* /usr/share/perl /usr/lib/*/perl /usr/lib/*/libperl.so* \
 && git config --system safe.directory '*' \
 && groupadd --gid 10001 skillquay \
 && useradd --uid 10001 --gid 10001 --create-home skillquay \
 && mkdir /skills \
 && mkdir --mode 1777 /cache \
 && ln -s /opt/skillquay/dist/skillquay.js /usr/local/bin/skillquay
COPY --from=build /usr/local/bin/node /usr/local/bin/
COPY --from=build /source/package.json /source/LICENSE /source/deploy/docker/health-check.js /opt/skillquay/
COPY --from=build /source/dist /opt/skillquay/dist

# A published port cannot reach the container's loopback. --http still needs a token or --public.
ENV SKILLQUAY_HOST=0.0.0.0 SKILLQUAY_CACHE_DIR=/cache
# Whoever mounts a folder has chosen it, so its config's tokenEnv is sent.
ENV SKILLQUAY_SOURCE=.
# The one place written to. As a volume it stays writable under a read-only root.
VOLUME /cache
WORKDIR /skills
USER 10001:10001
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=5s --start-period=2m CMD ["node", "/opt/skillquay/health-check.js"]
# tini reaps what git leaves behind, and lets a signal end a stdio server.
ENTRYPOINT ["tini", "--", "skillquay", "serve"]
