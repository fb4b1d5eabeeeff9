import { readBody, type IncomingBody } from "@/lib/api/read-body";
import { errorAnswer, textAnswer, type HttpAnswer } from "@/lib/api/responses";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { overloaded } from "@/lib/ingest/commit/group-commit";
import {
  answerHandshake,
  MAX_POST_BYTES,
  receivePost,
  requireSource,
} from "@/lib/ingest/receiving/receive-post";
import { ingestSources, type IngestSource } from "@/lib/ingest/sources/ingest-sources";
import { meterIngest } from "@/lib/monitoring/stats/ingest-meter";

/** For all bodies that are still arriving. Their signatures are unchecked, so anyone can send them. */
const MAX_ARRIVING_BYTES = 64 * 1024 * 1024;
/** An ordinary POST is let in regardless, so that slow senders of large ones cannot shut Meta out. */
export const ORDINARY_POST_BYTES = 16 * 1024;

const ROUTE = "/ingest/{source_id}";
const STORED = textAnswer(200, "OK");

async function readWithinBudget(services: Services, body: IncomingBody): Promise<Buffer> {
  const arriving = services.shared("arriving bytes", () => ({ bytes: 0 }));
  let mine = 0;
  try {
    return await readBody(body, MAX_POST_BYTES, (bytes) => {
      mine += bytes;
      arriving.bytes += bytes;
      if (arriving.bytes > MAX_ARRIVING_BYTES && mine > ORDINARY_POST_BYTES) throw overloaded();
    });
  } catch (error) {
    throw error instanceof PosternError ? error : new PosternError("invalid_json", "The body was cut off.");
  } finally {
    arriving.bytes -= mine;
  }
}

function refusal({ clock, log }: Services, error: unknown): HttpAnswer {
  return errorAnswer(error, newId("req", clock.now()), log);
}

/** Both ways in, the route handler and the server's short cut, end here. */
export async function handleIngestPost(
  services: Services,
  sourceId: string,
  signature: string | undefined,
  incoming: IncomingBody | Buffer,
): Promise<HttpAnswer> {
  const receivedAt = services.clock.now();
  const startedAt = performance.now();
  const span = services.tracing?.start(`POST ${ROUTE}`, "SERVER");
  let answer = STORED;
  let source: IngestSource | undefined;
  try {
    source =
      ingestSources(services).atHand(sourceId, receivedAt) ?? (await requireSource(services, sourceId));
    await receivePost(services, source, {
      body: Buffer.isBuffer(incoming) ? incoming : await readWithinBudget(services, incoming),
      signature,
      receivedAt,
      traceparent: span?.traceparent,
    });
  } catch (error) {
    answer = refusal(services, error);
  }
  meterIngest(services, answer.status, performance.now() - startedAt);
  span?.end(
    {
      "http.request.method": "POST",
      "http.route": ROUTE,
      "http.response.status_code": answer.status,
      // Not `sourceId`, which is whatever the sender wrote.
      "postern.source.id": source?.id,
    },
    answer.status >= 500 ? String(answer.status) : undefined,
  );
  return answer;
}

export function handleHandshake(
  services: Services,
  sourceId: string,
  query: URLSearchParams,
): Promise<HttpAnswer> {
  return answerHandshake(services, sourceId, query).then(
    (challenge) => textAnswer(200, challenge),
    (error: unknown) => refusal(services, error),
  );
}
