FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds the same files as the npm package, with the dependencies of the lock file.
RUN npm pack --pack-destination /tmp \
  && mkdir /app \
  && tar -xzf /tmp/postern-*.tgz --strip-components=1 -C /app \
  && cp package-lock.json /app
WORKDIR /app
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/bin/postern.mjs /usr/local/bin/postern && install -d -o node -g node -m 700 /data
ENV POSTERN_HOST=0.0.0.0 POSTERN_DATA_DIR=/data PORT=3000
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["postern"]
CMD ["start"]
