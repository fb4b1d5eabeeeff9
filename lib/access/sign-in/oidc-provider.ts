import { customFetch, type NextAuthConfig } from "next-auth";
import { fetch, type Dispatcher, type RequestInit } from "undici";
import type { Config } from "@/lib/base/config/config";

export type Provider = NextAuthConfig["providers"][number];

/** NextAuth refuses an issuer that differs too, but does not say what to set. */
function issuerProblem(configured: string, announced: unknown): string | undefined {
  if (typeof announced !== "string") return undefined;
  if (announced.includes("{tenantid}"))
    return `POSTERN_OIDC_ISSUER stands for every tenant of Microsoft Entra ID. Set it to ${announced} with your directory's id, and add people of other organisations as its guests.`;
  return URL.parse(announced)?.href === new URL(configured).href
    ? undefined
    : `The provider calls itself ${announced}. Set POSTERN_OIDC_ISSUER to that.`;
}

export function oidcProvider(oidc: NonNullable<Config["oidc"]>, dispatcher: Dispatcher): Provider {
  async function fetchFromProvider(url: string, init: RequestInit): Promise<unknown> {
    const response = await fetch(url, { ...init, dispatcher });
    if (!response.ok || !url.endsWith("/.well-known/openid-configuration")) return response;
    const { issuer } = (await response.clone().json()) as { issuer?: unknown };
    const problem = issuerProblem(oidc.issuer, issuer);
    if (problem) throw new Error(problem);
    return response;
  }

  return {
    ...oidc,
    id: "oidc",
    name: "Single sign-on",
    type: "oidc",
    checks: ["pkce", "state", "nonce"],
    // The ID token of many providers holds no address, so the profile is read from the userinfo endpoint.
    idToken: false,
    [customFetch]: fetchFromProvider as typeof globalThis.fetch,
  };
}
