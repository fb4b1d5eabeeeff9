import { requirePrograms } from "@/cli/postgres/programs";
import { findProgram, installPackage, type SystemPackage } from "@/cli/system/programs";
import { StartupError } from "@/lib/base/errors";
import { installPythonPackages } from "./install-python-packages";
import { findChromium, findNginx, findPgBouncer, TOOLS_DIR } from "./tools";

const fromConda = (spec: string) => ({ spec, prefix: TOOLS_DIR });

const TOOLS: [found: string | undefined, SystemPackage][] = [
  [
    findProgram("redis-server"),
    { title: "Redis", apt: "redis-server", brew: "redis", conda: fromConda("redis-server") },
  ],
  [findChromium(), { title: "Chromium", apt: "chromium-headless-shell", brew: "chromium" }],
  [findNginx(), { title: "nginx", apt: "nginx", brew: "nginx" }],
  [findPgBouncer(), { title: "PgBouncer", apt: "pgbouncer", brew: "pgbouncer" }],
  [findProgram("tinyproxy"), { title: "Tinyproxy", apt: "tinyproxy-bin", brew: "tinyproxy" }],
  // An S3-compatible server.
  [findProgram("garage"), { title: "Garage", brew: "garage", conda: fromConda("garage") }],
  [findProgram("openssl"), { title: "OpenSSL", apt: "openssl", brew: "openssl" }],
  [findProgram("age"), { title: "age", apt: "age", brew: "age", conda: fromConda("age") }],
  [findProgram("promtool"), { title: "promtool", apt: "prometheus", brew: "prometheus" }],
  // The docs' receivers in these languages are run as they are printed.
  [findProgram("php"), { title: "PHP", apt: "php-cli", brew: "php" }],
  [findProgram("python3"), { title: "Python", apt: "python3", brew: "python", conda: fromConda("python") }],
];

try {
  await requirePrograms(TOOLS_DIR);
  for (const [found, wanted] of TOOLS) if (!found) await installPackage(wanted);
  await installPythonPackages();
} catch (error) {
  if (!(error instanceof StartupError)) throw error;
  console.error(error.message);
  process.exit(1);
}
