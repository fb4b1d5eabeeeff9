import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import { administer } from "@/e2e/support/database";
import { TOOLS_DIR } from "@/e2e/support/tools";
import { clusterUrl, prepareCluster } from "./cluster";
import { requirePrograms } from "./programs";
import { serverSettings } from "./server-settings";
import { startServer } from "./start-server";

function privateFolder() {
  const folder = temporaryFolder();
  onTestFinished(() => {
    vi.unstubAllEnvs();
    folder.remove();
  });
  return folder.path;
}

const { folder: programs } = await requirePrograms(TOOLS_DIR);
const isRootOnLinux = process.platform === "linux" && process.getuid?.() === 0;

// Another account can run only the system's programs, not those in the project's own folder.
test.runIf(isRootOnLinux && programs.startsWith("/usr/"))(
  "root with no user namespaces, as in a container, can use a folder that only root may enter",
  async () => {
    const dataDir = privateFolder();
    writeFileSync(join(dataDir, "unshare"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    vi.stubEnv("PATH", `${dataDir}:${process.env.PATH}`);

    const cluster = await prepareCluster(dataDir, { installDir: TOOLS_DIR, initdbArgs: ["--no-sync"] });
    const server = await startServer(cluster);
    onTestFinished(server.stop);
    expect(statSync(cluster.dir).uid).not.toBe(0);
    expect(await administer("SELECT lower('É') AS e", clusterUrl(cluster.dir))).toEqual([{ e: "é" }]);
  },
);

test("with no programs of the cluster's version and no package manager, the command to run is named", async () => {
  const dataDir = privateFolder();
  mkdirSync(join(dataDir, "postgres"));
  writeFileSync(join(dataDir, "postgres/PG_VERSION"), "99\n");
  vi.stubEnv("PATH", dataDir);
  await expect(prepareCluster(dataDir)).rejects.toThrow(/^PostgreSQL 99.* run ".* install postgresql[-@]99"/);
});

test("a half-copied cluster is not replaced by an empty one", async () => {
  const dataDir = privateFolder();
  mkdirSync(join(dataDir, "postgres/base"), { recursive: true });
  await expect(prepareCluster(dataDir)).rejects.toThrow("not a whole PostgreSQL cluster");
});

test("only macOS is told to flush through the drive's cache", () => {
  expect(serverSettings("darwin")).toEqual({
    ...serverSettings("linux"),
    wal_sync_method: "fsync_writethrough",
  });
  expect(serverSettings("linux")).not.toHaveProperty("wal_sync_method");
});
