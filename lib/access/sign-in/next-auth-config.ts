import { CredentialsSignin, type NextAuthConfig } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { checkPassword } from "@/lib/access/account/password";
import { clientAddressOf } from "@/lib/access/client-address";
import { SECOND } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { endLogin, LOGIN_LIFETIME_MS, loginCookie, startLogin, startPortalLogin } from "./logins";
import { oidcProvider, type Provider } from "./oidc-provider";
import { admit, claimsOf } from "./single-sign-on";

class TooManyGuesses extends CredentialsSignin {
  override code = "rate_limited";
}

function passwordProvider(services: Services): Provider {
  return Credentials({
    credentials: { email: {}, password: {} },
    async authorize({ email, password }, { headers }) {
      const from = clientAddressOf(services.config, headers);
      const id = await checkPassword(services, { email, password, from }).catch((error: unknown) => {
        throw error instanceof PosternError ? new TooManyGuesses() : error;
      });
      return id ? { id } : null;
    },
  });
}

const PORTAL = "portal";

/** Its visitor has no account, so the "user" that it gives is the login itself. */
function portalProvider(services: Services): Provider {
  return Credentials({
    id: PORTAL,
    credentials: { token: {} },
    async authorize({ token }) {
      const id = typeof token === "string" && (await startPortalLogin(services, token));
      return id ? { id } : null;
    },
  });
}

export function nextAuthConfig(services: Services, origin: string): NextAuthConfig {
  const { log, config, outbound } = services;
  const { cookieName, secret } = loginCookie(services);
  return {
    secret,
    trustHost: true,
    basePath: "/api/auth",
    useSecureCookies: origin.startsWith("https:"),
    cookies: { sessionToken: { name: cookieName } },
    session: { strategy: "jwt", maxAge: LOGIN_LIFETIME_MS / SECOND },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      passwordProvider(services),
      portalProvider(services),
      ...(config.oidc ? [oidcProvider(config.oidc, outbound.trusted)] : []),
    ],
    callbacks: {
      async signIn({ account, profile, user }) {
        if (account?.type === "credentials") return true;
        const admission = await admit(services, profile ?? {}, claimsOf(account?.id_token));
        if ("refusal" in admission) return `/sign-in?error=${admission.refusal}`;
        user.id = admission.userId;
        return true;
      },
      async jwt({ token, user, account }) {
        if (!user?.id) return token;
        return { sub: account?.provider === PORTAL ? user.id : await startLogin(services, user.id) };
      },
    },
    events: {
      async signOut(message) {
        if ("token" in message && message.token?.sub) await endLogin(services, message.token.sub);
      },
    },
    logger: {
      error: (err) =>
        err instanceof CredentialsSignin
          ? log.info({ reason: err.code }, "A sign-in was refused")
          : log.warn({ err }, "A sign-in failed"),
    },
  };
}
