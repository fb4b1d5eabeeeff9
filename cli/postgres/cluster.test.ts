import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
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

test.runIf(process.platform === "linux")(
  "a killed server's process that never ends does not keep the next from starting",
  async () => {
    const cluster = await prepareCluster(privateFolder(), {
      installDir: TOOLS_DIR,
      initdbArgs: ["--no-sync"],
    });
    const url = clusterUrl(cluster.dir);
    const killed = await startServer(cluster);
    const bystander = spawn("sleep", ["600"], { cwd: cluster.dir });
    onTestFinished(() => void bystander.kill());
    await administer("CREATE TABLE kept AS SELECT 7 AS n", url);
    const [{ pid }] = await administer(
      "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'",
      url,
    );
    process.kill(pid, "SIGSTOP");
    process.kill(parseInt(readFileSync(join(cluster.dir, "postmaster.pid"), "utf8")), "SIGKILL");
    await killed.exited;

    onTestFinished((await startServer(cluster)).stop);
    expect(await administer("SELECT n FROM kept", url)).toEqual([{ n: 7 }]);
    expect(bystander.signalCode).toBeNull();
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
