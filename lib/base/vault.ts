import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { PosternError } from "@/lib/base/errors";

const FORMAT = "v1.";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const SEALING = "stored secrets";

/** Finds what `seal` gave, wherever in a text it stands. */
export const SEALED_VALUES = /v1\.[\w-]{38,}/g;

export interface Keyring {
  /** The secret key that the database names as its own. */
  current: string;
  /** The keys before it, oldest first. The database keeps them, sealed with the current one. */
  former: string[];
  /** Keys that it may be about to change to. Another process may have done so a moment ago. */
  upcoming: string[];
}

function decrypt(key: Buffer, bytes: Buffer): string | undefined {
  try {
    const decipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
      decipher.final(),
    ]).toString();
  } catch {
    return undefined;
  }
}

/**
 * Encrypts what is stored but must be read back. Each use of the secret key gets a key of its own. Store a sealed
 * value in a column named `sealed_…`, which is how a change of key finds it.
 */
export class Vault {
  private readonly derived = new Map<string, Map<string, Buffer>>();
  private ring: Keyring | undefined;

  constructor(secretKey?: string) {
    if (secretKey !== undefined) this.use({ current: secretKey, former: [], upcoming: [] });
  }

  /** Without keys, it refuses all work. */
  use(ring: Keyring | undefined): void {
    this.ring = ring;
  }

  get hasKeys(): boolean {
    return this.ring !== undefined;
  }

  /**
   * For keyed hashes that are stored. It stays the same through a change of key, since the hash of something erased
   * cannot be made again. So it must never prove anything: that is for `signingKeyFor`.
   */
  keyFor(purpose: string): Buffer {
    const { current, former } = this.keys();
    return this.derive(former[0] ?? current, purpose);
  }

  /** For cookies and links. A change of key ends them all, since the old key could forge them. */
  signingKeyFor(purpose: string): Buffer {
    return this.derive(this.keys().current, purpose);
  }

  seal(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.derive(this.keys().current, SEALING), nonce);
    const encrypted = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
    return FORMAT + Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString("base64url");
  }

  open(sealed: string): string {
    const text = this.tryOpen(sealed);
    if (text === undefined) throw new Error("A stored secret is damaged, or was encrypted with another key.");
    return text;
  }

  tryOpen(sealed: string): string | undefined {
    const { current, former, upcoming } = this.keys();
    const bytes = Buffer.from(sealed.slice(FORMAT.length), "base64url");
    for (const key of [current, ...upcoming, ...former.toReversed()]) {
      const text = decrypt(this.derive(key, SEALING), bytes);
      if (text !== undefined) return text;
    }
    return undefined;
  }

  private keys(): Keyring {
    if (this.ring) return this.ring;
    throw new PosternError("unavailable", "This process lacks the database's secret key. Its log says why.");
  }

  private derive(secretKey: string, purpose: string): Buffer {
    let keys = this.derived.get(secretKey);
    if (!keys) this.derived.set(secretKey, (keys = new Map()));
    let key = keys.get(purpose);
    if (!key) keys.set(purpose, (key = Buffer.from(hkdfSync("sha256", secretKey, "postern", purpose, 32))));
    return key;
  }
}
