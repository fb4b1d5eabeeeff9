import { signIn } from "next-auth/react";

const REFUSALS = new Map([
  ["credentials", "That email address and password do not match."],
  ["rate_limited", "There were too many wrong passwords. Try again in 15 minutes, or reset the password."],
]);

export async function signInWithPassword(email: string, password: string): Promise<void> {
  const result = await signIn("credentials", { email, password, redirect: false, redirectTo: "/" });
  if (result.ok && !result.error) return;
  throw new Error(REFUSALS.get(result.code ?? "") ?? "Postern could not sign you in. Its log has the cause.");
}

/** Loads the console afresh. A link can ask for any `destination`, so only this origin is followed. */
export function enterConsole(destination = "/"): void {
  const url = URL.parse(destination, location.origin);
  location.replace(url?.origin === location.origin ? url : "/");
}
