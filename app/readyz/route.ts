import { errorAnswer, jsonAnswer, toResponse } from "@/lib/api/responses";
import { PosternError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { getServices } from "@/lib/infra/services";
import { canStore } from "@/lib/ingest/can-store";

export async function GET(): Promise<Response> {
  const services = getServices();
  if (await canStore(services)) return toResponse(jsonAnswer(200, { status: "ready" }));
  const refusal = new PosternError("unavailable", "The database cannot store an event.");
  return toResponse(errorAnswer(refusal, newId("req", services.clock.now()), services.log));
}
