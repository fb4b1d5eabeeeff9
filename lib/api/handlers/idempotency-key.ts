import { runOnce, type KeyedRequest } from "@/lib/access/idempotency/run-once";
import { MAX_KEY_LENGTH } from "@/lib/api/operation";
import { errorAnswer, jsonAnswer, type HttpAnswer } from "@/lib/api/responses";
import { invalidField, PosternError } from "@/lib/base/errors";
import { JsonText } from "@/lib/base/output";
import { parseJson } from "@/lib/whatsapp/json/parse";
import { writeCanonical } from "@/lib/whatsapp/json/write";
import type { Caller } from "./authorize";
import type { Match } from "./find-operation";

export function idempotencyKeyOf({ method, headers }: Request): string | undefined {
  const key = (method === "POST" && headers.get("idempotency-key")) || undefined;
  if (key && key.length > MAX_KEY_LENGTH) {
    throw invalidField("Idempotency-Key", `Use at most ${MAX_KEY_LENGTH} characters.`);
  }
  return key;
}

function ownerOf(caller: Caller): Pick<KeyedRequest, "owner" | "workspaceId"> {
  if ("workspaceId" in caller) return { owner: caller.workspaceId, workspaceId: caller.workspaceId };
  return { owner: "userId" in caller ? caller.userId : "visitors", workspaceId: null };
}

/** After these the request did nothing, so it may be mended and sent again under the same key. */
function freesKey(error: unknown, { operation }: Match): boolean {
  return (
    error instanceof PosternError &&
    (error.code === "validation_failed" ||
      error.code === "rate_limited" ||
      error.details.safe_to_retry === true ||
      // Otherwise anyone could fill the table with refusals.
      operation.access === "public")
  );
}

export async function answerOnce(
  caller: Caller,
  { key, requestId, match, input }: { key: string; requestId: string; match: Match; input: unknown },
  answer: () => Promise<HttpAnswer>,
): Promise<HttpAnswer> {
  const content = writeCanonical(parseJson(JSON.stringify([match.operation.id, match.params, input])));
  const outcome = await runOnce(caller, { ...ownerOf(caller), key, content, requestId }, async () => {
    let isKept = true;
    const result = await answer().catch((error: unknown) => {
      isKept = !freesKey(error, match);
      return errorAnswer(error, requestId, caller.log);
    });
    return { result, keep: isKept ? { status: result.status, body: result.body.toString() } : undefined };
  });
  if ("result" in outcome) return outcome.result;
  const { status, body } = outcome.replay;
  return jsonAnswer(status, new JsonText([Buffer.from(body)]), { "Idempotent-Replayed": "true" });
}
