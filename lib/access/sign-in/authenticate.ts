import type { Context, PersonContext } from "@/lib/access/context";
import { refuseOtherOrigins } from "@/lib/access/origins";
import { permissionsOf, type Actor, type Permission } from "@/lib/access/permissions";
import { hashToken } from "@/lib/access/tokens";
import { after, MINUTE } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import { isUuid, normalizeId } from "@/lib/base/input";
import type { Services } from "@/lib/base/process/services";
import { loginIdIn } from "./logins";

/** What a request proved. It is judged against the database each time, so it can be kept and judged again. */
export type Credential =
  | { type: "api_key"; hash: string }
  | { type: "login"; loginId: string; requestedWorkspaceId: string | undefined };

function noValidKey(): PosternError {
  return new PosternError("unauthorized", "Send a valid API key as Authorization: Bearer <key>.");
}

/** `workspace` stands in for the Postern-Workspace header where a browser can set none, as on a WebSocket. */
export async function readCredential(
  services: Services,
  headers: Headers,
  workspace: string | null = null,
): Promise<Credential> {
  const key = /^bearer\s+(\S.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
  if (key) return { type: "api_key", hash: hashToken(key) };
  const loginId = await loginIdIn(services, headers);
  if (!loginId) throw noValidKey();
  refuseOtherOrigins(services.config, headers);
  const requestedWorkspaceId = normalizeId(headers.get("postern-workspace") ?? workspace ?? "") || undefined;
  return { type: "login", loginId, requestedWorkspaceId };
}

async function keyContext(services: Services, hash: string): Promise<Context> {
  const { db, clock } = services;
  const key = await db.apiKey.findUnique({ where: { hash } });
  if (!key) throw noValidKey();
  if (key.revokedAt) throw new PosternError("unauthorized", "This API key was revoked. Use another.");
  const now = clock.now();
  if (!key.lastUsedAt || after(key.lastUsedAt, MINUTE) < now) {
    await db.apiKey.update({ where: { id: key.id }, data: { lastUsedAt: now } });
  }
  const actor: Actor = { type: "api_key", id: key.id, name: key.name, scope: key.scope };
  return { ...services, workspaceId: key.workspaceId, actor };
}

export async function authenticatePerson(services: Services, credential: Credential): Promise<PersonContext> {
  if (credential.type === "api_key") {
    await keyContext(services, credential.hash);
    throw new PosternError("forbidden", "Only a signed-in person may do that, not an API key.");
  }
  const { loginId, requestedWorkspaceId } = credential;
  const login = await services.db.login.findUnique({
    where: { id: loginId, expiresAt: { gt: services.clock.now() } },
  });
  if (!login) throw new PosternError("unauthorized", "This login has ended. Sign in again.");
  return { ...services, userId: login.userId, loginId, requestedWorkspaceId };
}

/** The person in the workspace that they named, or else in the first that they joined. */
export async function memberContext(person: PersonContext): Promise<Context & { actor: { type: "user" } }> {
  const { db, userId, requestedWorkspaceId: workspaceId } = person;
  const membership =
    (workspaceId === undefined || isUuid(workspaceId)) &&
    (await db.membership.findFirst({
      where: { userId, workspaceId },
      orderBy: { createdAt: "asc" },
      include: { user: { select: { email: true } } },
    }));
  if (!membership) {
    const which = workspaceId ? "this workspace" : "any workspace";
    throw new PosternError("forbidden", `You are not a member of ${which}. Ask an owner for an invitation.`);
  }
  return {
    ...person,
    workspaceId: membership.workspaceId,
    actor: { type: "user", id: userId, name: membership.user.email, role: membership.role },
  };
}

function refusalFor(actor: Actor, needed: Permission): string {
  if (actor.type === "user") {
    return `Your role here is ${actor.role}, and this takes ${needed === "operate" ? "an operator or " : ""}an owner.`;
  }
  return needed === "own"
    ? "Only a signed-in owner may do that, not an API key."
    : "This API key may only read. Use a write key.";
}

/** Throws `unauthorized` or `forbidden` unless the credential holds the permission at this moment. */
export async function authenticate(
  services: Services,
  credential: Credential,
  needed: Permission,
): Promise<Context> {
  const context =
    credential.type === "api_key"
      ? await keyContext(services, credential.hash)
      : await memberContext(await authenticatePerson(services, credential));
  if (permissionsOf(context.actor).includes(needed)) return context;
  throw new PosternError("forbidden", refusalFor(context.actor, needed));
}
