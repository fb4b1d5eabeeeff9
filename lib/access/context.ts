import type { Services } from "@/lib/base/process/services";
import type { Actor } from "./permissions";

/** What an operation inside a workspace is given. Every query that it makes names `workspaceId`. */
export interface Context extends Services {
  workspaceId: string;
  actor: Actor;
  /** For a caller in a client: whether they are one of its own, or have come in from its parent. */
  side?: "client" | "parent";
}

/** What an operation on a signed-in person's own account is given. They may belong to no workspace. */
export interface PersonContext extends Services {
  userId: string;
  loginId: string;
  /** The workspace that the request named, which the person need not belong to. */
  requestedWorkspaceId: string | undefined;
}

/** What a signed-in browser is given: a person's, or that of a visitor who came through a portal link. */
export type LoginContext = PersonContext | (Context & { portalEndsAt: Date });

/** What an operation that needs no credentials is given. */
export interface VisitorContext extends Services {
  /** Who to count attempts against. */
  clientAddress: string;
}
