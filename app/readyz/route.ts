import { errorAnswer, jsonAnswer, toResponse } from "@/lib/api/responses";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { getServices } from "@/lib/base/process/services";
import { canStore } from "@/lib/ingest/receiving/can-store";

export async function GET(): Promise<Response> {
  const services = await getServices();
  if (await canStore(services)) return toResponse(jsonAnswer(200, { status: "ready" }));
  const refusal = new PosternError("unavailable", "The database cannot store an event.");
  return toResponse(errorAnswer(refusal, newId("req", services.clock.now()), services.log));
}
