import { CredentialsSignin, type NextAuthConfig } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { SECOND } from "@/lib/core/clock";
import { PosternError } from "@/lib/core/errors";
import type { Services } from "@/lib/infra/services";
import { clientAddressOf } from "../client-address";
import { checkPassword } from "./check-password";
import { endLogin, LOGIN_LIFETIME_MS, loginCookie, startLogin } from "./logins";

class TooManyGuesses extends CredentialsSignin {
  override code = "rate_limited";
}

type Provider = NextAuthConfig["providers"][number];

function passwordProvider(services: Services): Provider {
  return Credentials({
    credentials: { email: {}, password: {} },
    async authorize({ email, password }, { headers }) {
      const clientAddress = clientAddressOf(services.config, headers);
      const id = await checkPassword(services, { email, password, clientAddress }).catch((error: unknown) => {
        throw error instanceof PosternError ? new TooManyGuesses() : error;
      });
      return id ? { id } : null;
    },
  });
}

export function nextAuthConfig(services: Services, origin: string): NextAuthConfig {
  const { log } = services;
  const { cookieName, secret } = loginCookie(services);
  return {
    secret,
    trustHost: true,
    basePath: "/api/auth",
    useSecureCookies: origin.startsWith("https:"),
    cookies: { sessionToken: { name: cookieName } },
    session: { strategy: "jwt", maxAge: LOGIN_LIFETIME_MS / SECOND },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [passwordProvider(services)],
    callbacks: {
      jwt: async ({ token, user }) => (user?.id ? { sub: await startLogin(services, user.id) } : token),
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
