import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { insertEndpoint } from "@/lib/delivery/endpoints/create-endpoint";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import { asVerified } from "@/lib/delivery/endpoints/verify-endpoint";
import type { ConnectionRow } from "./show-connection";
import type { VerifiedForward } from "./verify-destination";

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
