import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import type { Services } from "@/lib/base/process/services";
import { formerSecretsInForce } from "./app-secrets";
import type { Source } from "./schemas";

export function ingestUrlOf({ publicUrl }: Services["config"], sourceId: string): string {
  return `${publicUrl}/ingest/${sourceId}`;
}

export function showSource({ config, clock, vault }: Services, source: SourceRow): Source {
  return {
    id: source.id,
    name: source.name,
    app_id: source.appId,
    ingest_url: ingestUrlOf(config, source.id),
    verify_token: vault.open(source.sealedVerifyToken),
    has_access_token: source.sealedAccessToken !== null,
    previous_app_secret_expires_at: formerSecretsInForce(source, clock.now())[0]?.expiresAt ?? null,
    silence_alert_minutes: source.silenceAlertMinutes,
    last_handshake_at: isoOrNull(source.lastHandshakeAt),
    last_event_at: isoOrNull(source.lastEventAt),
    signature_failures: Number(source.signatureFailures),
    signature_failures_in_a_row: Number(source.signatureFailuresInARow),
    last_signature_failure_at: isoOrNull(source.lastSignatureFailureAt),
    created_at: source.createdAt.toISOString(),
  };
}

export async function findSource(db: Transaction, workspaceId: string, id: string): Promise<SourceRow> {
  const source = await db.source.findUnique({ where: { id, workspaceId } });
  if (!source) throw notFound("source");
  return source;
}

/**
 * The sources whose POSTs reach a workspace, for calls to Meta. In a client they are its parent's, with the client's
 * own token if it has one. Never show them.
 */
export async function feedingSources(
  db: Transaction,
  workspaceId: string,
  id?: string,
): Promise<SourceRow[]> {
  const { parentId, sealedAccessToken } = await db.workspace.findUniqueOrThrow({
    where: { id: workspaceId },
  });
  const sources = await db.source.findMany({ where: { workspaceId: parentId ?? workspaceId, id } });
  return sealedAccessToken
    ? sources.map((source) => ({ ...source, sealedAccessToken, tokenOwnerId: workspaceId }))
    : sources;
}

export async function findFeedingSource(
  db: Transaction,
  workspaceId: string,
  id: string,
): Promise<SourceRow> {
  const [source] = await feedingSources(db, workspaceId, id);
  if (!source) throw notFound("source");
  return source;
}

export async function lockSource(
  transaction: Transaction,
  workspaceId: string,
  id: string,
): Promise<SourceRow> {
  await transaction.$executeRaw`SELECT FROM sources WHERE id = ${id} AND workspace_id = ${workspaceId}::uuid FOR UPDATE`;
  return findSource(transaction, workspaceId, id);
}

export async function getSource(context: Context, id: string): Promise<Source> {
  return showSource(context, await findSource(context.db, context.workspaceId, id));
}

export async function listSources(context: Context, { limit, cursor }: PageQuery): Promise<Page<Source>> {
  const sources = await context.db.source.findMany({
    where: { workspaceId: context.workspaceId, id: { lt: cursor } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(
    sources.map((source) => showSource(context, source)),
    limit,
    ({ id }) => id,
  );
}
