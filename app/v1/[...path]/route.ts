import { handleApiRequest } from "@/lib/api/handle-request";
import { getServices } from "@/lib/infra/services";

function handle(request: Request): Promise<Response> {
  return handleApiRequest(getServices(), request);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
