import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import { after, HOUR } from "@/lib/base/clock";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { invalidField } from "@/lib/base/errors";
import { labelColumns, refuseTakenExternalId } from "@/lib/base/labels";
import { withStatus } from "@/lib/delivery/backlog/endpoint-clock";
import { formatOf } from "@/lib/delivery/formats/formats";
import { sealHeaders } from "@/lib/delivery/requests/destination";
import { checkUrl } from "./check-url";
import { updateCopies } from "./copies";
import { credentialsFor, formatOverlap } from "./credentials";
import { optionColumns, startBacklogChanges } from "./delivery-options";
import { lockOwnEndpoint } from "./get-endpoint";
import { DEFAULT_MAX_CONCURRENCY, type UpdatedEndpoint, type UpdateEndpointInput } from "./schemas";
import { showEndpoint, showSettings } from "./show-endpoint";
import { pingAndRecord } from "./verify-endpoint";

function changesNumbers(before: EndpointRow, { phone_number_ids: wanted }: UpdateEndpointInput): boolean {
  return wanted !== undefined && wanted?.join() !== before.phoneNumberIds.join();
}

/** These are the connection's too, and a change to it must raise `connection.updated`. */
function keepConnectionsFields(
  before: EndpointRow,
  url: string | undefined,
  input: UpdateEndpointInput,
): void {
  const how = `This endpoint belongs to a connection. Use PATCH /v1/connections/${before.connectionId}, or the Connections page, to change its`;
  if (url !== undefined && url !== before.url) throw invalidField("url", `${how} destination_url.`);
  if (input.for_clients) throw invalidField("for_clients", "This endpoint forwards one connection's number.");
  if (input.format !== undefined && input.format !== before.format)
    throw invalidField("format", `${how} format.`);
}

function actionOf(before: EndpointRow, updated: EndpointRow): string {
  if ((before.status === "disabled") === (updated.status === "disabled")) return "endpoint.updated";
  return updated.status === "disabled" ? "endpoint.paused" : "endpoint.resumed";
}

export async function updateEndpoint(
  context: Context,
  id: string,
  { expected, ...input }: UpdateEndpointInput,
): Promise<UpdatedEndpoint> {
  const { db, clock, vault, workspaceId } = context;
  const url = input.url === undefined ? undefined : await checkUrl(context, input.url);
  const options = await optionColumns(context, input);

  const { endpoint, secret, needsPing, changeBacklog } = await db.$transaction(async (transaction) => {
    const before = await lockOwnEndpoint(transaction, workspaceId, id);
    refuseIfChanged(showSettings(vault, before), expected, input);
    if (before.connectionId && changesNumbers(before, input))
      throw invalidField(
        "phone_number_ids",
        "This endpoint forwards one connection's number, which is fixed.",
      );
    if (before.connectionId) keepConnectionsFields(before, url, input);
    const format = formatOf({ format: input.format ?? before.format });
    const { columns, secret } = credentialsFor(vault, format, input, before);
    const now = clock.now();
    const moved = url !== undefined && url !== before.url;
    const paused = (input.status ?? before.status) === "disabled";
    const verified = before.verifiedAt !== null && !moved;
    const updated = await transaction.endpoint
      .update({
        where: { id, workspaceId },
        data: {
          ...(moved && { url, verifiedAt: null, lastVerification: null }),
          ...withStatus(before, paused ? "disabled" : verified ? "active" : "pending_verification", now),
          description: input.description === "" ? null : input.description,
          ...columns,
          ...options,
          ...labelColumns(input),
          transformVersion: {
            increment: Number(options.transform !== undefined && options.transform !== before.transform),
          },
          ...(input.overlap_hours
            ? formatOverlap(before, format, after(now, input.overlap_hours * HOUR))
            : {}),
          eventTypes: input.event_types && [...new Set(input.event_types)],
          phoneNumberIds:
            input.phone_number_ids === undefined ? undefined : [...new Set(input.phone_number_ids)],
          includeRaw: input.include_raw,
          sealedHeaders:
            input.headers === undefined ? undefined : sealHeaders(vault, input.headers, before.sealedHeaders),
          maxConcurrency: input.max_concurrency === null ? DEFAULT_MAX_CONCURRENCY : input.max_concurrency,
          rateLimitPerSecond: input.rate_limit_per_second,
          updatedAt: now,
        },
      })
      .catch(refuseTakenExternalId("endpoint"));
    await updateCopies(transaction, before, updated);
    await recordAudit(transaction, context, {
      action: actionOf(before, updated),
      targetId: id,
      details: { host: new URL(updated.url).host, fields: Object.keys(input) },
    });
    return {
      endpoint: updated,
      secret,
      needsPing:
        !verified && (moved || input.status === "active" || updated.verification !== before.verification),
      changeBacklog: await startBacklogChanges(transaction, context, before, updated),
    };
  });
  await changeBacklog();

  context.wakeups.wake({ workspaceId, endpointId: id });
  // The change is saved, and this may be the only sight of a new secret, so no outcome of the ping is an error.
  const pinged = needsPing
    ? await pingAndRecord(context, id).catch((err: unknown) =>
        context.log.warn({ err, endpoint_id: id }, "A ping was cut short"),
      )
    : undefined;
  return { ...(await showEndpoint(context, pinged?.endpoint ?? endpoint)), secret };
}
