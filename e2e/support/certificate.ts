import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const MAKE_CERTIFICATE =
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -keyout privkey.pem -out fullchain.pem -subj /CN=localhost -addext subjectAltName=DNS:localhost";

/** Writes a self-signed certificate for the name `localhost`, and for no address, into the folder. */
export function makeCertificate(folder: string) {
  execFileSync("openssl", MAKE_CERTIFICATE.split(" "), { cwd: folder, stdio: "pipe" });
  const file = join(folder, "fullchain.pem");
  return { file, cert: readFileSync(file), key: readFileSync(join(folder, "privkey.pem")) };
}
