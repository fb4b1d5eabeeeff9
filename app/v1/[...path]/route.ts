import { handleApiRequest } from "@/lib/api/handlers/handle-request";
import { getServices } from "@/lib/base/process/services";

async function handle(request: Request): Promise<Response> {
  return handleApiRequest(await getServices(), request);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
