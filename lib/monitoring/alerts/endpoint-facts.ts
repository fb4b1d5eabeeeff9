import { OF_COPIES } from "@/lib/access/clients/parents-endpoints";
import { originOf } from "@/lib/base/alerting/raise-alert";
import { addCounts, type Counts } from "@/lib/base/counting/measures";
import type { Transaction } from "@/lib/base/db/database";
import { readTotals, type Totals } from "@/lib/monitoring/stats/read-totals";
import { endpointNotice, type EndpointFacts, type Notice } from "./notices";

const NAME_LENGTH = 60;
const CLIENTS_NAMED = 5;

const waitingIn = (counts: Counts): number => (counts["live:waiting"] ?? 0) + (counts["replay:waiting"] ?? 0);

function factsOf(
  endpoint: { url: string; description: string | null } | null,
  totals: Totals[],
): EndpointFacts {
  const counts = totals.reduce((sum: Counts, each) => addCounts(sum, each.counts), {});
  const failures = totals.flatMap(({ lastFailure }) => lastFailure ?? []);
  const name = endpoint ? endpoint.description || new URL(endpoint.url).host : "a deleted endpoint";
  return {
    name: name.length > NAME_LENGTH ? `${name.slice(0, NAME_LENGTH).toWellFormed()}…` : name,
    origin: endpoint && originOf(endpoint.url),
    waiting: waitingIn(counts),
    unresolved: counts.unresolved ?? 0,
    lastFailure: failures.sort((one, other) => other.at.localeCompare(one.at))[0] ?? null,
  };
}

/** An alert's words about an endpoint, or about the copies that clients have of it. */
export async function noticeOfEndpoint(
  db: Transaction,
  workspaceId: string,
  finding: Parameters<typeof endpointNotice>[0],
  count: number,
): Promise<Notice> {
  const id = finding.subjectId;
  const endpoint = await db.endpoint.findUnique({ where: { id, workspaceId } });
  if (finding.aspect !== OF_COPIES) {
    const totals = (await readTotals(db, [workspaceId])).filter(({ endpointId }) => endpointId === id);
    return endpointNotice(finding, count, factsOf(endpoint, totals));
  }

  const copies = await db.endpoint.findMany({
    where: { originalId: id },
    select: { id: true, workspace: { select: { id: true, name: true } } },
  });
  const clientOfCopy = new Map(copies.map((copy) => [copy.id, copy.workspace]));
  const totals = (
    await readTotals(
      db,
      copies.map(({ workspace }) => workspace.id),
    )
  ).filter(({ endpointId }) => clientOfCopy.has(endpointId));
  const names = totals
    .filter(({ counts }) => (finding.kind === "deliveries_dead" ? counts.unresolved : waitingIn(counts)))
    .flatMap(({ endpointId }) => clientOfCopy.get(endpointId)?.name ?? [])
    .sort();
  const more = names.length > CLIENTS_NAMED ? `, and ${names.length - CLIENTS_NAMED} more` : "";
  const notice = endpointNotice(finding, count, factsOf(endpoint, totals));
  return {
    ...notice,
    title: `For clients: ${notice.title}`,
    facts:
      names.length > 0
        ? [["Clients", names.slice(0, CLIENTS_NAMED).join(", ") + more], ...notice.facts]
        : notice.facts,
    action: { label: "See the clients", path: "/clients" },
  };
}
