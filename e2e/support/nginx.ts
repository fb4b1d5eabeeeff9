import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { packageRoot } from "@/lib/base/config/package";
import { makeCertificate } from "./certificates";
import { temporaryFolder } from "./command";
import { findNginx } from "./tools";

/** The configuration that the manual shows, with only its addresses and its certificate's folder changed. */
function documentedSite(folder: string, port: number, posternUrl: string) {
  const manual = readFileSync(join(packageRoot, "docs/deploying.md"), "utf8");
  return /```nginx\n([^]*?)```/
    .exec(manual)![1]
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/letsencrypt/live/postern.example.com", folder)
    .replace("postern.example.com", "localhost")
    .replace("127.0.0.1:3000", new URL(posternUrl).host);
}

/** A real nginx at https://localhost:{port}, in front of a Postern. */
export async function startNginx(port: number, posternUrl: string) {
  const { path, remove } = temporaryFolder();
  // Under root, its workers run as another account.
  chmodSync(path, 0o755);
  const { cert } = makeCertificate(path);
  const ownFolders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${use};`,
  );
  writeFileSync(
    join(path, "nginx.conf"),
    `daemon off; pid nginx.pid; error_log stderr notice; events {}
     http { access_log off; ${ownFolders.join(" ")}\n${documentedSite(path, port, posternUrl)} }`,
  );
  const nginx = spawn(findNginx()!, ["-p", path, "-c", "nginx.conf", "-e", "stderr"]);
  const exited = once(nginx, "exit");
  let log = "";
  nginx.stderr.on("data", (text) => (log += text));
  await vi.waitFor(() => expect(log).toContain("start worker process"), { timeout: 30_000 });
  return {
    certificate: cert,
    async stop() {
      nginx.kill();
      await exited;
      remove();
    },
  };
}
