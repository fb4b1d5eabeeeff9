import type { Context } from "@/lib/access/context";
import { listDeliveries } from "@/lib/delivery/history/list-deliveries";
import type { DeliveryFilters } from "@/lib/delivery/history/schemas";
import { csvLine } from "./csv";

const BATCH_ROWS = 1000;

/** Programs may read these by position, so a new column goes at the end. */
const COLUMNS = [
  "id",
  "created_at",
  "status",
  "endpoint_id",
  "endpoint_url",
  "event_id",
  "event_seq",
  "event_type",
  "attempt_count",
  "http_status",
  "error",
  "next_attempt_at",
  "finished_at",
  "is_replay",
  "replay_id",
  "cancel_reason",
] as const;

/** The matching deliveries as CSV, newest first, each as it stands when it is read. */
export async function* exportDeliveries(
  context: Context,
  filters: DeliveryFilters,
): AsyncGenerator<Uint8Array> {
  const { db, workspaceId } = context;
  const endpoints = await db.endpoint.findMany({ where: { workspaceId }, select: { id: true, url: true } });
  const urls = new Map(endpoints.map(({ id, url }) => [id, url]));
  let cursor: string | undefined;
  do {
    const page = await listDeliveries(context, { ...filters, limit: BATCH_ROWS, cursor });
    const rows = page.data.map((delivery) =>
      COLUMNS.map((column) =>
        column === "endpoint_url" ? urls.get(delivery.endpoint_id) : delivery[column],
      ),
    );
    yield Buffer.from([...(cursor ? [] : [COLUMNS]), ...rows].map(csvLine).join(""));
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
