import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";

const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };
const FORMAT = "scrypt1";
/** Each hash takes 32 MiB, and a burst of sign-ins would otherwise run one on every thread of the pool. */
const MAX_AT_ONCE = 4;

const turns: Promise<unknown>[] = Array.from({ length: MAX_AT_ONCE }, () => Promise.resolve());

function derive(password: string, salt: string): Promise<Buffer> {
  const key = Promise.resolve(turns.shift()).then(() => deriveNow(password, salt));
  turns.push(key.catch(() => undefined));
  return key;
}

function deriveNow(password: string, salt: string): Promise<Buffer> {
  // Keyboards spell one accented letter in different ways, and a paste brings spaces along.
  const typed = password.trim().normalize("NFKC");
  return new Promise((resolve, reject) =>
    scrypt(typed, salt, 32, COST, (error, key) => (error ? reject(error) : resolve(key))),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  return [FORMAT, salt, (await derive(password, salt)).toString("base64url")].join(".");
}

/** Takes as long with no hash, so that timing does not tell which addresses have an account. */
export async function isPassword(password: string, hash: string | null | undefined): Promise<boolean> {
  const [, salt = "", expected] = hash?.split(".") ?? [];
  const actual = await derive(password, salt);
  return expected !== undefined && timingSafeEqual(actual, Buffer.from(expected, "base64url"));
}
