import { Batcher } from "@/lib/base/batcher";
import type { Services } from "@/lib/base/process/services";
import type { IngestSource } from "@/lib/ingest/sources/ingest-sources";

async function countAll(
  { db, clock, log }: Services,
  failures: IngestSource[],
): Promise<PromiseSettledResult<void>[]> {
  const counts = new Map<string, { workspaceId: string; increment: number }>();
  for (const { id, workspaceId } of failures)
    counts.set(id, { workspaceId, increment: (counts.get(id)?.increment ?? 0) + 1 });
  for (const [id, { workspaceId, increment }] of counts) {
    log.warn({ source_id: id, count: increment }, "A POST had a missing or wrong signature");
    await db.source.updateMany({
      where: { id, workspaceId },
      data: {
        signatureFailures: { increment },
        signatureFailuresInARow: { increment },
        lastSignatureFailureAt: clock.now(),
      },
    });
  }
  return failures.map(() => ({ status: "fulfilled", value: undefined }));
}

/** Anyone can cause these, so a flood of them shares one write at a time. */
export function countSignatureFailure(services: Services, source: IngestSource): Promise<void> {
  const create = (): Batcher<IngestSource, void> =>
    new Batcher({ maxWeight: Infinity, weigh: () => 1, run: (failures) => countAll(services, failures) });
  return services.shared("signature failures", create).add(source);
}
