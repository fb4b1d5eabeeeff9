import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const NEW_CERTIFICATE = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
const FOR_LOCALHOST = "-subj /CN=localhost -addext subjectAltName=DNS:localhost";

function make(folder: string, args: string) {
  execFileSync("openssl", `${NEW_CERTIFICATE} ${args}`.split(" "), { cwd: folder, stdio: "pipe" });
}

/** Writes a private CA into the folder, and a certificate that it has signed for the name localhost. */
export function makeCertificates(folder: string) {
  make(folder, "-keyout ca.key -out ca.pem -subj /CN=Private-CA");
  make(
    folder,
    `-keyout server.key -out server.crt ${FOR_LOCALHOST} -addext basicConstraints=CA:FALSE -CA ca.pem -CAkey ca.key`,
  );
  return { ca: join(folder, "ca.pem"), cert: join(folder, "server.crt"), key: join(folder, "server.key") };
}

export type Certificates = ReturnType<typeof makeCertificates>;

/** Writes a self-signed certificate for the name localhost into the folder, under the names that certbot gives. */
export function makeCertificate(folder: string) {
  make(folder, `-keyout privkey.pem -out fullchain.pem ${FOR_LOCALHOST}`);
  const file = join(folder, "fullchain.pem");
  return { file, cert: readFileSync(file), key: readFileSync(join(folder, "privkey.pem")) };
}
