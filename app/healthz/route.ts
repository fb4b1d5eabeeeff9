import { jsonAnswer, toResponse } from "@/lib/api/responses";

export function GET(): Response {
  return toResponse(jsonAnswer(200, { status: "ok" }));
}
