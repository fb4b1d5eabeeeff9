import { visitorOf } from "@/lib/access/clients/portal-links";
import { parentOf } from "@/lib/access/clients/read-clients";
import type { Context, LoginContext, PersonContext } from "@/lib/access/context";
import { refuseOtherOrigins } from "@/lib/access/origins";
import { permissionsOf, type Actor, type Permission } from "@/lib/access/permissions";
import { hashToken } from "@/lib/access/tokens";
import { after, MINUTE } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import { normalizeId } from "@/lib/base/input";
import type { Services } from "@/lib/base/process/services";
import { loginIdIn } from "./logins";
import { memberContext, noSuchWorkspace } from "./member-context";

/** What a request proved. It is judged against the database each time, so it can be kept and judged again. */
export type Credential = { requestedWorkspaceId: string | undefined } & (
  { type: "api_key"; hash: string } | { type: "login"; loginId: string }
);

function noValidKey(): PosternError {
  return new PosternError("unauthorized", "Send a valid API key as Authorization: Bearer <key>.");
}

/** `workspace` stands in for the Postern-Workspace header where a browser can set none, as on a WebSocket. */
export async function readCredential(
  services: Services,
  headers: Headers,
  workspace: string | null = null,
): Promise<Credential> {
  const requestedWorkspaceId = normalizeId(headers.get("postern-workspace") ?? workspace ?? "") || undefined;
  const key = /^bearer\s+(\S.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
  if (key) return { type: "api_key", hash: hashToken(key), requestedWorkspaceId };
  const loginId = await loginIdIn(services, headers);
  if (!loginId) throw noValidKey();
  refuseOtherOrigins(services.config, headers);
  return { type: "login", loginId, requestedWorkspaceId };
}

async function keyContext(
  services: Services,
  { hash, requestedWorkspaceId }: Credential & { type: "api_key" },
): Promise<Context> {
  const { db, clock } = services;
  const key = await db.apiKey.findUnique({
    where: { hash },
    include: { workspace: { select: { parentId: true } } },
  });
  if (!key) throw noValidKey();
  if (key.revokedAt) throw new PosternError("unauthorized", "This API key was revoked. Use another.");
  const now = clock.now();
  if (!key.lastUsedAt || after(key.lastUsedAt, MINUTE) < now) {
    await db.apiKey.updateMany({ where: { id: key.id }, data: { lastUsedAt: now } });
  }
  const actor: Actor = { type: "api_key", id: key.id, name: key.name, scope: key.scope };
  const workspaceId = requestedWorkspaceId ?? key.workspaceId;
  if (workspaceId === key.workspaceId)
    return { ...services, workspaceId, actor, side: key.workspace.parentId ? "client" : undefined };
  if ((await parentOf(db, workspaceId)) !== key.workspaceId) throw noSuchWorkspace();
  return { ...services, workspaceId, actor, side: "parent" };
}

export async function authenticateLogin(services: Services, credential: Credential): Promise<LoginContext> {
  const { requestedWorkspaceId } = credential;
  if (credential.type === "api_key") {
    await keyContext(services, { ...credential, requestedWorkspaceId: undefined });
    throw new PosternError("forbidden", "Only a signed-in person may do that, not an API key.");
  }
  const { loginId } = credential;
  const login = await services.db.login.findUnique({
    where: { id: loginId, expiresAt: { gt: services.clock.now() } },
  });
  if (login?.userId) return { ...services, userId: login.userId, loginId, requestedWorkspaceId };

  const link =
    login?.portalLinkId && (await services.db.portalLink.findUnique({ where: { id: login.portalLinkId } }));
  if (!link) throw new PosternError("unauthorized", "This login has ended. Sign in again.");
  const { workspaceId } = link;
  if (requestedWorkspaceId !== undefined && requestedWorkspaceId !== workspaceId) throw noSuchWorkspace();
  return { ...services, workspaceId, actor: visitorOf(link), side: "client", portalEndsAt: login.expiresAt };
}

export async function authenticatePerson(services: Services, credential: Credential): Promise<PersonContext> {
  const login = await authenticateLogin(services, credential);
  if ("userId" in login) return login;
  throw new PosternError("forbidden", "That takes an account, which a portal link does not give.");
}

/** The workspace that a browser is in, and who it is there. */
export async function workspaceOf(login: LoginContext): Promise<Context> {
  return "userId" in login ? memberContext(login) : login;
}

function refusalFor(actor: Actor, needed: Permission): string {
  if ("role" in actor) {
    return `Your role here is ${actor.role}, and this takes ${needed === "operate" ? "an operator or " : ""}an owner.`;
  }
  if (needed === "own") return "Only a signed-in owner may do that, not an API key.";
  return "scope" in actor && actor.scope === "send"
    ? "This API key may only send messages, mark them read and list templates. Use a read or write key."
    : "This API key may only read. Use a write key.";
}

/** Throws `unauthorized`, `forbidden` or `not_found` unless the credential holds the permission at this moment. */
export async function authenticate(
  services: Services,
  credential: Credential,
  needed: Permission,
  { takesSendKey = false } = {},
): Promise<Context> {
  const context =
    credential.type === "api_key"
      ? await keyContext(services, credential)
      : await workspaceOf(await authenticateLogin(services, credential));
  const { actor } = context;
  if (permissionsOf(actor).includes(needed)) return context;
  if (takesSendKey && actor.type === "api_key" && actor.scope === "send") return context;
  throw new PosternError("forbidden", refusalFor(actor, needed));
}
