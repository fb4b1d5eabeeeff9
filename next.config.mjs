/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // `npm test` checks types; doing it here too would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  // The custom server loads these too, and objects made there are shared with route handlers.
  serverExternalPackages: ["bullmq", "ioredis", "nodemailer", "pg", "pino", "undici"],
};

export default config;
