import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { temporaryFolder } from "./command";
import { freePort } from "./free-port";

export const PROXY_PASSWORD = "proxy-password-7";

/** A real proxy on loopback that wants a login, and connects only to the `hosts`. */
export async function startTinyproxy(hosts = ["127.0.0.1", "localhost"]) {
  const { path, remove } = temporaryFolder();
  const port = await freePort();
  const [logFile, hostsFile, configFile] = ["log", "hosts", "config"].map((name) => join(path, name));
  writeFileSync(hostsFile, hosts.map((host) => `^${host}$\n`).join(""));
  writeFileSync(
    configFile,
    `Port ${port}\nListen 127.0.0.1\nTimeout 600\nLogFile "${logFile}"\nLogLevel Info\nBasicAuth postern ${PROXY_PASSWORD}\n` +
      `Filter "${hostsFile}"\nFilterDefaultDeny Yes\n`,
  );
  const child = spawn("tinyproxy", ["-d", "-c", configFile], { stdio: "ignore" });
  const exited = once(child, "exit");
  const log = () => readFileSync(logFile, "utf8");
  await vi.waitFor(() => expect(log()).toContain("Accepting connections"), { timeout: 30_000 });
  return {
    port,
    url: `http://postern:${PROXY_PASSWORD}@127.0.0.1:${port}`,
    /** The `host:port` of each tunnel that it was asked for. */
    tunnels: () =>
      [...log().matchAll(/Request \(file descriptor \d+\): CONNECT (\S+)/g)].map(([, target]) => target),
    async stop() {
      child.kill("SIGKILL");
      await exited;
      remove();
    },
  };
}
