import type { Connection, Mode } from "@/lib/ingest/connections/schemas";

interface ModeInfo {
  label: string;
  summary: string;
  keeps: string[];
  givesUp: string[];
}

export const MODE_INFO: Record<Mode, ModeInfo> = {
  inbox: {
    label: "Inbox",
    summary: "Postern stores everything.",
    keeps: [
      "Every event, and the inbox",
      "Retries, inspector and replay for your endpoints",
      "Sending through Postern",
    ],
    givesUp: ["Message content is on Postern's disk until retention erases it"],
  },
  forward: {
    label: "Forward",
    summary: "Stored, and sent on to your server.",
    keeps: [
      "Every event, and the inbox",
      "Retries, inspector and replay for your server",
      "Sending through Postern",
    ],
    givesUp: [
      "Message content is on Postern's disk until retention erases it",
      "One of the workspace's endpoints",
    ],
  },
  direct: {
    label: "Direct",
    summary: "Meta calls your server itself.",
    keeps: ["No message content on Postern's disk, ever", "Template and account events, relayed from memory"],
    givesUp: [
      "New events, the inbox and sending through Postern",
      "Postern's retries and replay: what your server misses for longer than Meta retries is lost",
    ],
  },
};

export function numberName({ display_phone_number: number, phone_number_id }: Connection): string {
  if (number === null) return phone_number_id;
  return /^\d/.test(number) ? `+${number}` : number;
}
