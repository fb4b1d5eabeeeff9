import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "next-auth/jwt";
import { hashPassword } from "@/lib/access/password-hashes";
import type { Role } from "@/lib/access/permissions";
import { loginCookie, startLogin } from "@/lib/access/sign-in/logins";
import { newId } from "@/lib/base/ids";
import { mailFolder } from "@/lib/base/mail/hand-over";
import { clientOf, type Harness } from "./harness";
import { parseMail } from "./smtp";
import { sendDueMail } from "./outbox";

export const PASSWORD = "correct horse battery";
let passwordHash: Promise<string> | undefined;

export const uniqueEmail = () => `person-${randomBytes(4).toString("hex")}@example.com`;

export const tokenIn = (link: string) => new URL(link).searchParams.get("token")!;

/** A client with the cookie that signing in gives. */
export async function logIn(harness: Harness, userId: string) {
  return withLogin(harness, await startLogin(harness.services, userId));
}

export async function withLogin({ services }: Harness, loginId: string) {
  const { cookieName, secret } = loginCookie(services);
  const token = await encode({
    token: { sub: loginId },
    secret,
    salt: cookieName,
  });
  const cookie = `${cookieName}=${token}`;
  return { cookie, ...clientOf(services, { cookie }) };
}

/** A signed-in member of a workspace. */
export async function addPerson(harness: Harness, { id: workspaceId }: { id: string }, role: Role) {
  const createdAt = harness.clock.now();
  const { id, email } = await harness.services.db.user.create({
    data: {
      id: newId("usr", createdAt),
      email: uniqueEmail(),
      passwordHash: await (passwordHash ??= hashPassword(PASSWORD)),
      createdAt,
      memberships: { create: { workspaceId, role, createdAt } },
    },
  });
  return { id, email, ...(await logIn(harness, id)) };
}

/** The mail for an address, oldest first, from a harness that has no mail server. */
export async function savedMailTo({ services }: Harness, address: string) {
  await sendDueMail(services);
  const folder = mailFolder(services.config);
  const files = readdirSync(folder).sort();
  const mails = await Promise.all(files.map((file) => parseMail(readFileSync(join(folder, file)))));
  return mails.filter(({ to }) => to.includes(address));
}
