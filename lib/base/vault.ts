import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

const FORMAT = "v1.";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts what is stored but must be read back. Each use of the secret key gets a key of its own. */
export class Vault {
  private readonly keys = new Map<string, Buffer>();

  constructor(private readonly secretKey: string) {}

  keyFor(purpose: string): Buffer {
    let key = this.keys.get(purpose);
    if (!key) {
      key = Buffer.from(hkdfSync("sha256", this.secretKey, "postern", purpose, 32));
      this.keys.set(purpose, key);
    }
    return key;
  }

  seal(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.keyFor("stored secrets"), nonce);
    const encrypted = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
    return FORMAT + Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString("base64url");
  }

  open(sealed: string): string {
    const bytes = Buffer.from(sealed.slice(FORMAT.length), "base64url");
    const decipher = createDecipheriv(
      "aes-256-gcm",
      this.keyFor("stored secrets"),
      bytes.subarray(0, NONCE_BYTES),
    );
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
      decipher.final(),
    ]).toString();
  }
}
