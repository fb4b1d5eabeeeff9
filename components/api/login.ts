import { toast } from "sonner";
import { dropDrafts } from "./drafts";
import { wasVisiting } from "./portal-visit";
import { fetchOrThrow } from "./transport";
import { withQuery } from "./urls";
import { currentWorkspaceId } from "./workspace";

/**
 * Posts to one of next-auth's routes, and gives the address that it says to go to. Its own client leaves for an
 * error page when a request fails, which offline is the browser's.
 */
async function postToAuth(route: string, fields: Record<string, string> = {}): Promise<URL> {
  const { csrfToken } = await (await fetchOrThrow(new Request("/api/auth/csrf"))).json();
  const request = new Request(`/api/auth/${route}`, {
    method: "POST",
    headers: { "X-Auth-Return-Redirect": "1" },
    body: new URLSearchParams({ callbackUrl: "/", ...fields, csrfToken }),
  });
  return new URL((await (await fetchOrThrow(request)).json()).url, location.href);
}

const REFUSALS = new Map([
  ["credentials", "That email address and password do not match."],
  ["rate_limited", "There were too many wrong passwords. Try again in 15 minutes, or reset the password."],
]);

export async function signInWithPassword(email: string, password: string): Promise<void> {
  const { searchParams } = await postToAuth("callback/credentials", { email, password });
  if (!searchParams.has("error")) return;
  throw new Error(
    REFUSALS.get(searchParams.get("code") ?? "") ?? "Postern could not sign you in. Its log has the cause.",
  );
}

/** For a password that a one-time link has just set. The link is spent, so sending its form again cannot help. */
export function signInWithNewPassword(email: string, password: string): Promise<void> {
  return signInWithPassword(email, password).catch((error: Error) => {
    throw new Error(`Your password is saved, so use it at ${location.origin}/sign-in. ${error.message}`);
  });
}

export async function signInWithPortalLink(token: string): Promise<void> {
  const { searchParams } = await postToAuth("callback/portal", { token });
  if (searchParams.has("error")) throw new Error("Postern could not let you in. Try again.");
}

export async function signInWithProvider(destination: string): Promise<void> {
  location.assign(await postToAuth("signin/oidc", { callbackUrl: destination }));
}

export async function signOut(): Promise<void> {
  try {
    const { searchParams } = await postToAuth("signout");
    if (searchParams.has("error")) throw new Error("Postern refused the request. Its log has the cause.");
  } catch (error) {
    // It stays until it is dismissed, since whoever misses it walks away from an open console.
    toast.error("You are still signed in", {
      id: "sign-out",
      description: (error as Error).message,
      duration: Infinity,
      action: { label: "Dismiss", onClick: () => undefined },
    });
    return;
  }
  dropDrafts();
  location.assign(new URL(wasVisiting(currentWorkspaceId()) ? "/portal" : "/sign-in", location.href));
}

/** Leaves for the sign-in page, which leads back here. A visitor has no password, and is told whom to ask. */
export function askToSignIn({ hasEnded }: { hasEnded: boolean }): void {
  if (wasVisiting(currentWorkspaceId())) return location.replace("/portal");
  const here = location.pathname + location.search;
  location.replace(
    withQuery("/sign-in", {
      callbackUrl: here === "/" ? null : here,
      error: hasEnded ? "login_ended" : null,
    }),
  );
}
