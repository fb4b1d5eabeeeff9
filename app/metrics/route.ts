import { handleMetrics } from "@/lib/api/handle-metrics";
import { toResponse } from "@/lib/api/responses";
import { getServices } from "@/lib/infra/services";

export async function GET(request: Request): Promise<Response> {
  return toResponse(await handleMetrics(getServices(), request.headers.get("authorization")));
}
