import type { Connection as ConnectionRow } from "@/lib/base/db/generated/client";
import { isoOrNull } from "@/lib/base/output";
import { LEVELS, type Level, type Route } from "./schemas";

const LEVEL_NAMES: Record<Level, string> = {
  phone_number: "The number's override",
  whatsapp_business_account: "The account's override",
  application: "The app's callback",
};

/**
 * The three URLs that can be set at Meta for a number's webhooks. The first that is set wins: an "override" for the
 * number, an override for its account, or the app's own callback.
 */
export type Levels = Pick<ConnectionRow, "numberOverride" | "accountOverride" | "appCallback">;

export function isSameUrl(one: string | null, other: string | null): boolean {
  const plain = (url: string | null): string | null =>
    url && (URL.parse(url)?.href ?? url).replace(/\/$/, "");
  return plain(one) === plain(other);
}

/** Where Meta calls when the number has no override of its own. */
export function inheritedUrl({ accountOverride, appCallback }: Levels): string | null {
  return accountOverride ?? appCallback;
}

/** The URL of the other tool, if there is one, that gets a number's messages once its own override is cleared. */
export function foreignHeir(levels: Levels, posternUrl: string): string | undefined {
  const url = inheritedUrl(levels);
  return url === null || isSameUrl(url, posternUrl) ? undefined : url;
}

function remedyFor(connection: ConnectionRow, wantedUrl: string): string {
  if (connection.mode === "direct") return "Set the number's override to your server again.";
  return isSameUrl(inheritedUrl(connection), wantedUrl)
    ? "Clear the number's override."
    : "Point the number's override at Postern. The account's other numbers stay as they are.";
}

function troubleOf(
  connection: ConnectionRow,
  { in_force, url_in_force, wanted_url }: Pick<Route, "in_force" | "url_in_force" | "wanted_url">,
): Pick<Route, "problem" | "remedy"> {
  if (connection.routeReadAt === null) return { problem: null, remedy: null };
  if (connection.isSubscribed === false) {
    return {
      problem: "The app is not subscribed to this account, so Meta sends nothing.",
      remedy: "Subscribe the app, and set the number's override if the mode needs it.",
    };
  }
  if (isSameUrl(url_in_force, wanted_url)) return { problem: null, remedy: null };
  const wanted = connection.mode === "direct" ? "your server" : "Postern";
  return {
    problem: in_force
      ? `${LEVEL_NAMES[in_force]} sends this number's messages somewhere other than ${wanted}.`
      : "No callback is set at any level, so Meta sends nothing.",
    remedy: remedyFor(connection, wanted_url),
  };
}

/** A number's route: where Meta sent its webhooks when last asked, beside where its mode needs them. */
export function routeOf(connection: ConnectionRow, ingestUrl: string): Route {
  const levels = {
    phone_number: connection.numberOverride,
    whatsapp_business_account: connection.accountOverride,
    application: connection.appCallback,
  };
  const in_force = LEVELS.find((level) => levels[level] !== null) ?? null;
  const target = {
    in_force,
    url_in_force: in_force && levels[in_force],
    wanted_url: connection.directUrl ?? ingestUrl,
  };
  const trouble = troubleOf(connection, target);
  return {
    ...levels,
    ...target,
    app_subscribed: connection.isSubscribed,
    in_sync: connection.routeReadAt && trouble.problem === null,
    ...trouble,
    checked_at: isoOrNull(connection.routeReadAt),
    check_error: connection.routeError,
  };
}
