import type { Context, PersonContext } from "@/lib/auth/context";
import { hashToken } from "@/lib/auth/hash-token";
import { type Actor, permissionsOf } from "@/lib/auth/permissions";
import { PosternError } from "@/lib/core/errors";
import type { Services } from "@/lib/infra/services";
import type { Access } from "./operation";

/** Finds out who is calling, and gives the context that an operation with this access needs. */
export async function authorize(
  services: Services,
  request: Request,
  access: Access,
): Promise<Services | PersonContext | Context> {
  if (access === "public") return services;
  const token = /^bearer\s+(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const key = token
    ? await services.db.apiKey.findUnique({ where: { hash: hashToken(token), revokedAt: null } })
    : null;
  if (!key) throw new PosternError("unauthorized", "Send a valid API key as Authorization: Bearer <key>.");
  const actor: Actor = { type: "api_key", id: key.id, name: key.name, scope: key.scope };
  if (access === "person" || !permissionsOf(actor).includes(access)) {
    throw new PosternError("forbidden", "This API key may not do that.");
  }
  return { ...services, workspaceId: key.workspaceId, actor };
}
