// The content security policy needs a nonce for each request, so proxy.ts sets it.
const SECURITY_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=()",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
};

/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // `npm test` checks types; doing it here too would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  // An installed package may be read-only, and these two would keep caches inside it.
  images: { unoptimized: true },
  experimental: { isrFlushToDisk: false },
  // The custom server loads these too, and objects made there are shared with route handlers.
  serverExternalPackages: [
    "@aws-sdk/client-s3",
    "@opentelemetry/api",
    "@opentelemetry/exporter-trace-otlp-proto",
    "@opentelemetry/resources",
    "@opentelemetry/sdk-trace-base",
    "bullmq",
    "ioredis",
    "nodemailer",
    "pg",
    "pino",
    "undici",
  ],
  headers: async () => [
    { source: "/:path*", headers: Object.entries(SECURITY_HEADERS).map(([key, value]) => ({ key, value })) },
  ],
};

export default config;
