import { handleApiRequest } from "@/lib/api/handlers/handle-request";
import { getServices } from "@/lib/base/process/services";

function handle(request: Request): Promise<Response> {
  return handleApiRequest(getServices(), request);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
