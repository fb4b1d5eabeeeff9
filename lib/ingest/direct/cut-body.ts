import { writeAsMeta } from "@/lib/whatsapp/meta-shape";
import type { Part } from "@/lib/whatsapp/split-body";

/** The POST with only the parts `kept`, which is Meta's very bytes when that is all of them. */
export function cutBody(body: Buffer, parts: Part[], kept: ReadonlySet<Part>): Buffer {
  return kept.size === parts.length ? body : writeAsMeta(parts.filter((part) => kept.has(part)));
}
