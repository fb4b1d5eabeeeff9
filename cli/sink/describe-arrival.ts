import { z } from "zod";
import { printable } from "@/cli/system/print";
import type { Arrival } from "./create-sink";

const LONGEST_GIST = 100;

const SIGNATURES: Record<Arrival["signature"], string> = {
  valid: "signature verified",
  unchecked: "signature not checked",
  missing: "SIGNATURE MISSING",
  expired: "SIGNATURE TOO OLD",
  mismatch: "SIGNATURE WRONG",
};

const gistOfData = z.union([
  z
    .object({ message: z.object({ text: z.object({ body: z.string() }) }) })
    .transform(({ message }) => `"${message.text.body}"`),
  z.object({ message: z.object({ type: z.string() }) }).transform(({ message }) => message.type),
  z.object({ status: z.object({ status: z.string() }) }).transform(({ status }) => status.status),
]);

function shorten(text: string | undefined): string | undefined {
  return text && text.length > LONGEST_GIST ? `${text.slice(0, LONGEST_GIST)}…` : text;
}

export function describeArrival({ event, headers, signature, attempt, receivedAt, answer }: Arrival): string {
  const parts = [
    receivedAt.toTimeString().slice(0, 8),
    answer === "hang" ? "hang" : String(answer),
    // A body in the meta format has no type of its own.
    typeof event.type === "string" ? event.type : (headers["x-whabuzz-event-type"] ?? "(not an event)"),
    typeof event.seq === "number" && `#${event.seq}`,
    typeof event.id === "string" && event.id,
    attempt !== undefined && attempt > 1 && `attempt ${attempt}`,
    SIGNATURES[signature],
    shorten(gistOfData.safeParse(event.data).data),
  ];
  return printable(parts.filter(Boolean).join("  "));
}

export function arrivalAsJson({ event, signature, attempt, receivedAt, answer }: Arrival): string {
  return printable(JSON.stringify({ received_at: receivedAt, answer, signature, attempt, event }));
}
