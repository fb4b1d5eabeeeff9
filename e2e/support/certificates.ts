import { execFileSync } from "node:child_process";
import { join } from "node:path";

const NEW_CERTIFICATE = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";

/** Writes a private CA into the folder, and a certificate that it has signed for the name localhost. */
export function makeCertificates(folder: string) {
  const make = (args: string) =>
    execFileSync("openssl", `${NEW_CERTIFICATE} ${args}`.split(" "), { cwd: folder, stdio: "pipe" });
  make("-keyout ca.key -out ca.pem -subj /CN=Private-CA");
  make(
    "-keyout server.key -out server.crt -subj /CN=localhost -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE -CA ca.pem -CAkey ca.key",
  );
  return { ca: join(folder, "ca.pem"), cert: join(folder, "server.crt"), key: join(folder, "server.key") };
}

export type Certificates = ReturnType<typeof makeCertificates>;
