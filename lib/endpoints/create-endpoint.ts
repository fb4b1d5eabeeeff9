import { randomUUID } from "node:crypto";
import { recordAudit } from "@/lib/audit/record-audit";
import type { Context } from "@/lib/auth/context";
import { PosternError } from "@/lib/core/errors";
import { checkUrl } from "./check-url";
import { sealHeaders } from "./destination";
import { newSecret } from "./new-secret";
import { type CreateEndpointInput, DEFAULT_MAX_CONCURRENCY, type EndpointWithSecret } from "./schemas";
import { verifyEndpoint } from "./verify-endpoint";

export async function createEndpoint(
  context: Context,
  input: CreateEndpointInput,
): Promise<EndpointWithSecret> {
  const { db, clock, config, vault, workspaceId } = context;
  const url = await checkUrl(context, input.url);
  const id = randomUUID();
  const secret = input.secret ?? newSecret();

  await db.$transaction(async (transaction) => {
    // Creates take turns, so that none slips past the limit.
    await transaction.$executeRaw`SELECT FROM workspaces WHERE id = ${workspaceId}::uuid FOR NO KEY UPDATE`;
    if ((await transaction.endpoint.count({ where: { workspaceId } })) >= config.maxEndpoints) {
      throw new PosternError(
        "limit_reached",
        `A workspace can have ${config.maxEndpoints} endpoints. Delete one, or raise POSTERN_MAX_ENDPOINTS.`,
        { limit: config.maxEndpoints },
      );
    }
    const now = clock.now();
    await transaction.endpoint.create({
      data: {
        id,
        workspaceId,
        url,
        description: input.description || null,
        format: input.format,
        eventTypes: [...new Set(input.event_types ?? ["*"])],
        phoneNumberIds: [...new Set(input.phone_number_ids)],
        includeRaw: input.include_raw,
        sealedHeaders: sealHeaders(vault, input.headers),
        maxConcurrency: input.max_concurrency ?? DEFAULT_MAX_CONCURRENCY,
        rateLimitPerSecond: input.rate_limit_per_second,
        sealedSecret: vault.seal(secret),
        status: "pending_verification",
        stoppedAt: now,
        createdAt: now,
        updatedAt: now,
      },
    });
    // A URL's path and query can hold a token.
    await recordAudit(transaction, context, {
      action: "endpoint.created",
      targetId: id,
      details: { host: new URL(url).host },
    });
  });

  return { ...(await verifyEndpoint(context, id, { secret })), secret };
}
