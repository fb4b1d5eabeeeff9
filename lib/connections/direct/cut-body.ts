import type { Json } from "@/lib/whatsapp/json/value";
import { entryWith, writeAsMeta } from "@/lib/whatsapp/meta-shape";
import type { Part } from "@/lib/whatsapp/split-body";

/** The POST with only the parts `kept`, which is Meta's very bytes when that is all of them. */
export function cutBody(body: Buffer, parts: Part[], kept: ReadonlySet<Part>): Buffer {
  if (kept.size === parts.length) return body;
  const changesByEntry = new Map<Json, Json[]>();
  for (const { entry, change } of parts.filter((part) => kept.has(part))) {
    const changes = changesByEntry.get(entry) ?? [];
    if (change !== undefined) changes.push(change);
    changesByEntry.set(entry, changes);
  }
  return writeAsMeta(
    [...changesByEntry].map(([entry, changes]) => (changes.length > 0 ? entryWith(entry, changes) : entry)),
  );
}
