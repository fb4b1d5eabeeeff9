import { getToken } from "next-auth/jwt";
import { takePortalLink } from "@/lib/access/clients/portal-links";
import { after, DAY, HOUR } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";

export const LOGIN_LIFETIME_MS = 30 * DAY;

export function loginCookie({ vault }: Services): { cookieName: string; secret: string } {
  return {
    // Cookies ignore the port, so two installations on one machine would sign each other out.
    cookieName: `postern-${vault.keyFor("cookie name").toString("hex", 0, 4)}.session-token`,
    secret: vault.keyFor("logins").toString("hex"),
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

const PORTAL_VISIT_MS = 8 * HOUR;

/** Uses up a portal link. Gives its login's id, or nothing if the link does not work. */
export function startPortalLogin(services: Services, token: string): Promise<string | undefined> {
  const now = services.clock.now();
  return services.db.$transaction(async (transaction) => {
    const link = await takePortalLink(transaction, services, token);
    if (!link) return undefined;
    const data = { id: newId("lgn", now), portalLinkId: link.id, expiresAt: after(now, PORTAL_VISIT_MS) };
    return (await transaction.login.create({ data })).id;
  });
}

export async function endLogin({ db }: Services, id: string): Promise<void> {
  await db.login.deleteMany({ where: { id } });
}

export async function loginIdIn(services: Services, headers: Headers): Promise<string | undefined> {
  const req = { headers: { cookie: headers.get("cookie") ?? "" } };
  return (await getToken({ req, ...loginCookie(services) }))?.sub;
}
