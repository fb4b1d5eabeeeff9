import { randomUUID } from "node:crypto";
import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { labelColumns, refuseTakenExternalId } from "@/lib/base/labels";
import { asRefusal } from "@/lib/base/process/as-refusal";
import { formatOf } from "@/lib/delivery/formats/formats";
import { sealHeaders } from "@/lib/delivery/requests/destination";
import { checkUrl } from "./check-url";
import { credentialsFor, type Credentials } from "./credentials";
import { optionColumns, type OptionColumns } from "./delivery-options";
import { DEFAULT_MAX_CONCURRENCY, type CreateEndpointInput, type EndpointWithSecret } from "./schemas";
import { verifyEndpoint } from "./verify-endpoint";

const PING_CUT_SHORT =
  "The endpoint was created, but a fault of Postern's own cut its verification short. Keep details.secret, and verify the endpoint rather than create it again.";

/** Adds an endpoint that is not yet verified. */
export async function insertEndpoint(
  transaction: Transaction,
  context: Context,
  checked: Credentials & OptionColumns & { id: string; url: string },
  input: Omit<CreateEndpointInput, "url">,
): Promise<EndpointRow> {
  const { clock, config, vault, workspaceId } = context;
  // Creates take turns, so that none slips past the limit.
  await transaction.$executeRaw`SELECT FROM workspaces WHERE id = ${workspaceId}::uuid FOR NO KEY UPDATE`;
  if (
    (await transaction.endpoint.count({ where: { workspaceId, originalId: null } })) >= config.maxEndpoints
  ) {
    throw new PosternError(
      "limit_reached",
      `A workspace can have ${config.maxEndpoints} endpoints. Delete one, or raise POSTERN_MAX_ENDPOINTS.`,
      { limit: config.maxEndpoints },
    );
  }
  // A URL's path and query can hold a token.
  await recordAudit(transaction, context, {
    action: "endpoint.created",
    targetId: checked.id,
    details: { host: new URL(checked.url).host },
  });
  const now = clock.now();
  return transaction.endpoint
    .create({
      data: {
        ...checked,
        ...labelColumns(input),
        workspaceId,
        description: input.description || null,
        eventTypes: [...new Set(input.event_types ?? ["*"])],
        phoneNumberIds: [...new Set(input.phone_number_ids)],
        includeRaw: input.include_raw,
        sealedHeaders: sealHeaders(vault, input.headers),
        maxConcurrency: input.max_concurrency ?? DEFAULT_MAX_CONCURRENCY,
        rateLimitPerSecond: input.rate_limit_per_second,
        status: "pending_verification",
        stoppedAt: now,
        createdAt: now,
        updatedAt: now,
      },
    })
    .catch(refuseTakenExternalId("endpoint"));
}

export async function createEndpoint(
  context: Context,
  input: CreateEndpointInput,
): Promise<EndpointWithSecret> {
  const url = await checkUrl(context, input.url);
  const options = await optionColumns(context, input);
  const id = randomUUID();
  const { columns, secret } = credentialsFor(context.vault, formatOf(input), input);
  await context.db.$transaction((transaction) =>
    insertEndpoint(transaction, context, { ...columns, ...options, id, url }, input),
  );
  try {
    return { ...(await verifyEndpoint(context, id)), secret };
  } catch (error) {
    // The endpoint exists whatever went wrong: this is the only sight of its secret, and a repeat would add another.
    const { code, message, details } = asRefusal(error, context.log);
    const made = { ...details, endpoint_id: id, secret };
    throw code === "unavailable" || code === "internal_error"
      ? new PosternError(code, PING_CUT_SHORT, { ...made, safe_to_retry: false })
      : new PosternError(code, message, made);
  }
}
