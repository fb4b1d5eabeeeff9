import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, copyFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { vi } from "vitest";
import { prepareCluster, runOnCluster } from "@/cli/postgres/cluster";
import { makeCertificates } from "./certificates";
import { temporaryFolder } from "./command";
import { administer } from "./database";
import { freePort } from "./free-port";
import { TOOLS_DIR } from "./tools";

/** A PostgreSQL of one's own on a loopback port. It offers TLS as localhost, signed by the private CA in `caFile`. */
export async function startNetworkPostgres() {
  const folder = temporaryFolder();
  const cluster = await prepareCluster(folder.path, {
    installDir: TOOLS_DIR,
    initdbArgs: ["--no-sync", "--wal-segsize=1"],
  });
  const { ca, cert, key } = makeCertificates(folder.path);
  const { uid, gid } = statSync(cluster.dir);
  for (const file of [cert, key]) {
    copyFileSync(file, join(cluster.dir, basename(file)));
    chownSync(join(cluster.dir, basename(file)), uid, gid);
  }
  writeFileSync(join(cluster.dir, "pg_hba.conf"), "host all all 127.0.0.1/32 trust\n");
  const port = await freePort();
  const settings = [
    `port=${port}`,
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "ssl=on",
    "fsync=off",
  ];
  const server = runOnCluster(
    cluster,
    "postgres",
    settings.flatMap((setting) => ["-c", setting]),
  );
  const exited = once(server, "exit");
  const urlOf = (database: string) => `postgresql://postern@localhost:${port}/${database}`;
  await vi.waitFor(() => administer("SELECT", urlOf("postgres")), { timeout: 60_000 });
  return {
    port,
    caFile: ca,
    /** An empty database. */
    async addDatabase() {
      const name = `test_${randomBytes(8).toString("hex")}`;
      await administer(`CREATE DATABASE ${name}`, urlOf("postgres"));
      return { name, url: urlOf(name) };
    },
    async stop() {
      server.kill("SIGQUIT");
      await exited;
      folder.remove();
    },
  };
}
