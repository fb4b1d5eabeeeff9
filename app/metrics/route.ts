import { handleMetrics } from "@/lib/api/handlers/handle-metrics";
import { toResponse } from "@/lib/api/responses";
import { getServices } from "@/lib/base/process/services";

export async function GET(request: Request): Promise<Response> {
  return toResponse(await handleMetrics(await getServices(), request.headers.get("authorization")));
}
