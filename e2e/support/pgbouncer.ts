import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./command";
import { freePort } from "./free-port";
import { startServerProgram } from "./server-program";
import { findPgBouncer } from "./tools";

const NOBODY = { uid: 65534, gid: 65534 };

/** A real PgBouncer before the PostgreSQL on this loopback port. Only its address and its login are configured. */
export async function startPgBouncer(postgresPort: number, config: Record<string, string | number> = {}) {
  const port = await freePort();
  const { path, remove } = temporaryFolder();
  const lines = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_file: "users.txt",
    ...config,
  };
  const ini = Object.entries(lines).map(([name, value]) => `${name} = ${value}\n`);
  const files = {
    "users.txt": '"postern" "hunter2"\n',
    "pgbouncer.ini": `[databases]\n* = host=127.0.0.1 port=${postgresPort}\n[pgbouncer]\n${ini.join("")}`,
  };
  // It refuses to run as root, so another account must be able to read its files.
  chmodSync(path, 0o755);
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(path, name), text);
    chmodSync(join(path, name), 0o644);
  }
  const options = { cwd: path, ...(process.getuid?.() === 0 && NOBODY) };
  const kill = await startServerProgram(findPgBouncer()!, ["pgbouncer.ini"], "process up", options);
  return {
    urlOf: (database: string) => `postgresql://postern:hunter2@127.0.0.1:${port}/${database}`,
    stop: () => kill().then(remove),
  };
}
