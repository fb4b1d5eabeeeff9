import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readConfig } from "./config";
import { packageRoot } from "./package";
import { readSettings, SETTING_NAMES } from "./settings";

test("the defaults", () => {
  expect(readSettings({})).toMatchObject({
    publicUrl: "http://127.0.0.1:3000",
    dataDir: `${process.cwd()}/.postern`,
    allowedNetworks: [],
    maxEndpoints: 10,
    apiRateLimit: 6000,
    retry: {
      waits: [30, 60, 120, 300, 600, 1200, 2400, 3600].map((seconds) => seconds * 1000),
      horizonMs: 86_400_000,
      circuitTickMs: 60_000,
    },
    alertWindowMs: 900_000,
  });
});

test("values are read as people type them, and an empty one is no value", () => {
  const settings = readSettings({
    PORT: " 8080 ",
    DATABASE_URL: "",
    POSTERN_PUBLIC_URL: "HTTPS://Hooks.Example.com/",
    POSTERN_RETRY_SCHEDULE: "250ms, 1.5 S ,2M,",
    POSTERN_ALLOWED_NETWORKS: "10.0.0.0/8, ::1, 127.0.0.1",
    POSTERN_LOG_LEVEL: "WARN",
  });
  expect(settings).toMatchObject({
    port: 8080,
    databaseUrl: undefined,
    publicUrl: "https://hooks.example.com",
    retry: { waits: [250, 1500, 120_000] },
    logLevel: "warn",
  });
  expect(settings.allowedNetworks.map((network) => network.join("/"))).toEqual([
    "10.0.0.0/8",
    "::1/128",
    "127.0.0.1/32",
  ]);
});

test.each([
  ["0.0.0.0", "http://127.0.0.1:3000"],
  ["::1", "http://[::1]:3000"],
])("listening on %s gives links to %s", (host, url) => {
  expect(readSettings({ POSTERN_HOST: host }).publicUrl).toBe(url);
});

test.each([
  ["PORT", "70000"],
  ["POSTERN_HOST", "http://localhost"],
  ["POSTERN_HOST", "300.1.2.3"],
  ["POSTERN_PUBLIC_URL", "https://example.org/hooks"],
  ["DATABASE_URL", "mysql://me:hunter2@db/app"],
  ["REDIS_URL", "cache:6379"],
  ["SMTP_URL", "mail.example.org"],
  ["POSTERN_SECRET_KEY", "hunter2"],
  ["POSTERN_API_KEY", "hunter2"],
  ["POSTERN_ALLOWED_NETWORKS", "10.0.0.0/33"],
  ["POSTERN_MAX_ENDPOINTS", "-1"],
  ["POSTERN_RETRY_SCHEDULE", "30s,soon"],
  ["POSTERN_RETRY_HORIZON", "86400"],
  ["POSTERN_CIRCUIT_TICK", "0h"],
  ["POSTERN_LOG_LEVEL", "loud"],
])("%s=%s is refused by name, without repeating the value", (name, value) => {
  const read = () => readSettings({ [name]: value });
  expect(read).toThrow(new RegExp(`^${name} must .+\\.$`));
  expect(read).not.toThrow(value);
});

test("traces go where OpenTelemetry's variables say", () => {
  const urlWith = (more: object) =>
    readSettings({ OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector:4318/otlp", ...more }).tracesUrl;
  expect(readSettings({}).tracesUrl).toBeUndefined();
  expect(urlWith({})).toBe("http://collector:4318/otlp/v1/traces");
  expect(urlWith({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "https://other/spans" })).toBe("https://other/spans");
  expect(urlWith({ OTEL_SDK_DISABLED: "TRUE" })).toBeUndefined();
});

test("a bucket's address may be typed with any slashes, and AWS's variables matter only with one", () => {
  const AWS_ENDPOINT_URL = "http://127.0.0.1:1";
  expect(readSettings({ POSTERN_MEDIA_URL: " S3://files//a/b/ ", AWS_ENDPOINT_URL }).bucket).toMatchObject({
    name: "files",
    prefix: "a/b/",
    region: "us-east-1",
  });
  expect(() => readSettings({ POSTERN_MEDIA_URL: "https://files/a" })).toThrow("POSTERN_MEDIA_URL must be");
  expect(readSettings({ AWS_ENDPOINT_URL: "nonsense", AWS_ACCESS_KEY_ID: "a" }).bucket).toBeUndefined();
  expect(() => readSettings({ POSTERN_MEDIA_URL: "s3://files", AWS_ENDPOINT_URL: "nonsense" })).toThrow(
    "AWS_ENDPOINT_URL must be",
  );
});

test("a setting that needs another names it", () => {
  expect(() => readSettings({ POSTERN_ADMIN_EMAIL: "a@example.com" })).toThrow(
    "POSTERN_ADMIN_PASSWORD must be set",
  );
  expect(() => readSettings({ POSTERN_PREVIOUS_SECRET_KEY: "k".repeat(32) })).toThrow(
    "POSTERN_SECRET_KEY must be set",
  );
  expect(() =>
    readConfig({ DATABASE_URL: "postgresql://db/app", POSTERN_DATA_DIR: import.meta.dirname }),
  ).toThrow("POSTERN_SECRET_KEY must be set");
});

test.each(["docs/operating.md", ".env.example"])("%s has every setting", (file) => {
  const text = readFileSync(`${packageRoot}/${file}`, "utf8");
  expect(SETTING_NAMES.filter((name) => !text.includes(name))).toEqual([]);
});
