import { getToken } from "next-auth/jwt";
import { after, DAY } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";

export const LOGIN_LIFETIME_MS = 30 * DAY;

export function loginCookie({ vault }: Services): { cookieName: string; secret: string } {
  return {
    // Cookies ignore the port, so two installations on one machine would sign each other out.
    cookieName: `postern-${vault.keyFor("cookie name").toString("hex", 0, 4)}.session-token`,
    secret: vault.signingKeyFor("logins").toString("hex"),
  };
}

/** A login is a row for one signed-in browser. The cookie holds only its id, so deleting the row signs that browser out. */
export async function startLogin({ db, clock }: Services, userId: string): Promise<string> {
  const now = clock.now();
  const login = await db.login.create({
    data: { id: newId("lgn", now), userId, expiresAt: after(now, LOGIN_LIFETIME_MS) },
  });
  return login.id;
}

export async function endLogin({ db }: Services, id: string): Promise<void> {
  await db.login.deleteMany({ where: { id } });
}

export async function loginIdIn(services: Services, headers: Headers): Promise<string | undefined> {
  const req = { headers: { cookie: headers.get("cookie") ?? "" } };
  return (await getToken({ req, ...loginCookie(services) }))?.sub;
}
