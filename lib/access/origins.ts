import type { Config } from "@/lib/base/config/config";
import { PosternError } from "@/lib/base/errors";

/**
 * Where the browser has the console open: at the public address, or straight at the port, as when the
 * public address is only a tunnel for Meta.
 */
export function consoleOrigin({ publicUrl, listenUrl }: Config, headers: Headers): string {
  const { host, protocol } = new URL(publicUrl);
  const cameThroughProxy =
    headers.get("origin") === publicUrl ||
    headers.get("host") === host ||
    headers.get("x-forwarded-host") === host ||
    (protocol === "https:" && headers.get("x-forwarded-proto") === "https");
  return cameThroughProxy
    ? publicUrl
    : (URL.parse(`http://${headers.get("host") ?? ""}`)?.origin ?? listenUrl);
}

/** SameSite cookies do not do this alone: another port or a sibling subdomain is the same site. */
export function refuseOtherOrigins({ publicUrl }: Config, headers: Headers): void {
  const origin = headers.get("origin");
  const site = headers.get("sec-fetch-site");
  const isOurs = origin
    ? origin === publicUrl || URL.parse(origin)?.host === headers.get("host")
    : site !== "cross-site" && site !== "same-site";
  if (isOurs) return;
  throw new PosternError(
    "forbidden",
    "A login works only from the console's own pages. Elsewhere, use an API key. Behind a proxy, set POSTERN_PUBLIC_URL to the address in the browser.",
  );
}
