import { SECOND } from "@/lib/base/clock";
import { isSuccess } from "@/lib/base/http/attempt-errors";
import type { Services } from "@/lib/base/process/services";
import { META_SIGNATURE_HEADER, signAsMeta } from "@/lib/base/signing/meta-signature";
import type { KnownNumber } from "@/lib/ingest/modes/modes";
import { ingestSources } from "@/lib/ingest/sources/ingest-sources";
import { META_FIELDS } from "@/lib/whatsapp/catalogue";
import { writeAsMeta } from "@/lib/whatsapp/meta-shape";
import { fieldOf, type Part } from "@/lib/whatsapp/split-body";
import type { RelayRecord } from "./record-relays";
import { RelayRoom } from "./relay-room";

/** The POST with only the parts `kept`, which is Meta's very bytes when that is all of them. */
export function cutBody(body: Buffer, parts: Part[], kept: Part[]): Buffer {
  return kept.length === parts.length ? body : writeAsMeta(kept);
}

const TIMEOUT_MS = 10 * SECOND;
const KNOWN_FIELDS = new Set<string | undefined>(META_FIELDS.map(({ name }) => name));

interface Receiver {
  url: string;
  sourceId: string;
  numbers: KnownNumber[];
  parts: Set<Part>;
}

type Outcome = Pick<RelayRecord, "result" | "httpStatus" | "error"> & { sizeBytes?: number };

/** Numbers that share a URL get one POST between them, with an account's event in it once. */
function receiversOf(relayed: Map<KnownNumber, Part[]>): Receiver[] {
  const receivers = new Map<string, Receiver>();
  for (const [number, parts] of relayed) {
    const { sourceId, directUrl: url } = number;
    if (url === null) continue;
    const receiver = receivers.get(sourceId + url) ?? { url, sourceId, numbers: [], parts: new Set() };
    receiver.numbers.push(number);
    for (const part of parts) receiver.parts.add(part);
    receivers.set(sourceId + url, receiver);
  }
  return [...receivers.values()];
}

/** A name that Postern does not know is the POST's own text, and so is not recorded. */
function fieldsOf(parts: Part[] = []): string[] {
  const fields = parts.map(({ change }) => fieldOf(change));
  return [...new Set(fields.map((field) => (field && KNOWN_FIELDS.has(field) ? field : "other")))];
}

async function send(services: Services, { url, sourceId }: Receiver, body: Buffer): Promise<Outcome> {
  const [appSecret] = (await ingestSources(services).find(sourceId))?.appSecrets ?? [];
  if (appSecret === undefined) return { result: "failed" };
  const { httpStatus, error } = await services.outbound.post({
    url: new URL(url),
    headers: {
      "Content-Type": "application/json",
      "User-Agent": "Postern-Relay/1",
      [META_SIGNATURE_HEADER]: signAsMeta(appSecret, body),
    },
    body: [body],
    timeoutMs: TIMEOUT_MS,
  });
  return { result: isSuccess(httpStatus) ? "relayed" : "failed", httpStatus, error, sizeBytes: body.length };
}

/** Sends each direct receiver its parts of a POST, all at once, and tells how each number fared. */
export async function relay(
  services: Services,
  body: Buffer,
  parts: Part[],
  relayed: Map<KnownNumber, Part[]>,
): Promise<RelayRecord[]> {
  const room = services.shared("relay room", () => new RelayRoom());
  const sending = receiversOf(relayed).map(async (receiver): Promise<RelayRecord[]> => {
    // The whole POST is held until the receiver answers, however small its own part.
    const outcome = await room.within(receiver.url, body.length, () =>
      send(
        services,
        receiver,
        cutBody(
          body,
          parts,
          parts.filter((part) => receiver.parts.has(part)),
        ),
      ),
    );
    return receiver.numbers.map((number) => ({
      connectionId: number.id,
      fields: fieldsOf(relayed.get(number)),
      sizeBytes: body.length,
      ...(outcome ?? { result: "busy" }),
    }));
  });
  return (await Promise.all(sending)).flat();
}
