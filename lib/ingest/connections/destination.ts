import { randomUUID } from "node:crypto";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { PosternError } from "@/lib/base/errors";
import type { ShownAnswer } from "@/lib/base/http/answer";
import { insertEndpoint } from "@/lib/delivery/endpoints/create-endpoint";
import { credentialsFor, type Credentials } from "@/lib/delivery/endpoints/credentials";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import { asVerified } from "@/lib/delivery/endpoints/verify-endpoint";
import { formatOf } from "@/lib/delivery/formats/formats";
import { handshake, ping } from "@/lib/delivery/requests/ping";
import type { Verification } from "@/lib/delivery/requests/schemas";
import type { Callback } from "./meta-app";
import type { ConnectionRow } from "./read-connections";
import { DEFAULT_FORWARD_FORMAT, type UpdateConnectionInput } from "./schemas";

/** A forwarding endpoint that has answered its ping, but is not yet saved. */
export interface VerifiedForward {
  columns: Credentials & { id: string; url: string };
  verification: Verification;
  /** Set when it is new. */
  secret?: string;
}

function refusal(answer: Omit<ShownAnswer, "response_headers">, extraDetails: object = {}): PosternError {
  const { explanation, fix, http_status, body_excerpt, error } = answer;
  return new PosternError("webhook_verify_failed", `${explanation} ${fix} Nothing was changed.`, {
    http_status,
    body_excerpt,
    error,
    explanation,
    fix,
    ...extraDetails,
  });
}

/** Meta makes the same handshake, but when that fails it does not say how. */
export async function verifyDirect(context: Context, { url, verifyToken }: Callback): Promise<void> {
  const answer = await handshake(context, new URL(url), verifyToken);
  if (!answer.succeeded) throw refusal(answer);
}

/** Undefined when the endpoint stays as it is. */
export async function verifyForward(
  context: Context,
  { endpoint }: ConnectionRow,
  url: string,
  input: UpdateConnectionInput,
): Promise<VerifiedForward | undefined> {
  const format = formatOf({ format: input.format ?? endpoint?.format ?? DEFAULT_FORWARD_FORMAT });
  const isSame = endpoint?.verifiedAt && endpoint.url === url && endpoint.format === format.name;
  if (isSame && !input.secret && !input.verify_token) return undefined;

  const { columns: credentials, secret } = credentialsFor(
    context.vault,
    format,
    input,
    endpoint ?? undefined,
  );
  const columns = { ...credentials, id: endpoint?.id ?? randomUUID(), url };
  const verification = await ping(context, {
    ...columns,
    workspaceId: context.workspaceId,
    transform: null,
    sealedHeaders: endpoint?.sealedHeaders ?? null,
    verification: endpoint?.verification ?? null,
  });
  // A receiver that checks the ping's signature needs the secret first, and can be given this one.
  if (!verification.succeeded) throw refusal(verification, { secret });
  return { columns, verification, secret };
}

/** Adds the connection's endpoint, or moves the one it has, which keeps its backlog. */
export async function saveForward(
  transaction: Transaction,
  context: Context,
  connection: ConnectionRow,
  { columns, verification }: VerifiedForward,
): Promise<void> {
  const { clock, workspaceId } = context;
  const endpoint = connection.endpoint
    ? await lockEndpoint(transaction, workspaceId, columns.id)
    : await insertEndpoint(transaction, context, columns, {
        description: `Forwards ${connection.displayPhoneNumber ?? connection.phoneNumberId}`,
        phone_number_ids: [connection.phoneNumberId],
      });
  await transaction.endpoint.update({
    where: { id: endpoint.id, workspaceId },
    data: {
      ...columns,
      ...(await asVerified(transaction, endpoint, clock.now())),
      lastVerification: JSON.stringify(verification),
      connection: { connect: { id: connection.id } },
    },
  });
}
