import type { Context } from "@/lib/access/context";
import { listDeliveries } from "@/lib/delivery/history/list-deliveries";
import type { DeliveryFilters } from "@/lib/delivery/history/schemas";

export type Cell = string | number | boolean | null | undefined;

/**
 * Where a spreadsheet could see a formula begin: at the start of a cell, or after what its locale may take
 * for the end of one.
 */
const FORMULA_START = /(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=[\t\r\n])/g;

function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const inert = cell.replace(FORMULA_START, "$&'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** One line of RFC 4180. An apostrophe goes before whatever could be run as a formula. */
export function csvLine(cells: readonly Cell[]): string {
  return `${cells.map(csvCell).join(",")}\r\n`;
}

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
