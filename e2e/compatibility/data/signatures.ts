import { createHmac } from "node:crypto";
import type { Arrival } from "./byte-receiver";

const hmac = (key: string | Buffer, prefix: string, bytes: Buffer) =>
  createHmac("sha256", key).update(prefix).update(bytes).digest();

const timestamped =
  (header: string) =>
  ({ headers, bytes }: Arrival, secret: string) => {
    const [time, ...signatures] = String(headers[header]).split(",");
    return signatures.includes(`v1=${hmac(secret, `${time!.slice("t=".length)}.`, bytes).toString("hex")}`);
  };

// Written from the manual, so that the product's signing code cannot change together with its check.
const CHECKS: Record<string, (arrival: Arrival, secret: string) => boolean> = {
  whabuzz: timestamped("x-whabuzz-signature"),
  cosend: timestamped("cosend-signature"),
  standard({ headers, bytes }, secret) {
    const key = Buffer.from(secret.slice("whsec_".length), "base64");
    const signature = hmac(key, `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.`, bytes);
    return String(headers["webhook-signature"])
      .split(" ")
      .includes(`v1,${signature.toString("base64")}`);
  },
  meta: ({ headers, bytes }, secret) =>
    [headers["x-hub-signature-256"], headers["x-hub-signature-256-previous"]].includes(
      `sha256=${hmac(secret, "", bytes).toString("hex")}`,
    ),
};

export const isSignedWith = (arrival: Arrival, format: string, secret: string) =>
  CHECKS[format]!(arrival, secret);
