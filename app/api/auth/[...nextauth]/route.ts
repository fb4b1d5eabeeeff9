import { handleSignInRequest } from "@/lib/api/handlers/handle-sign-in";
import { getServices } from "@/lib/base/process/services";

async function handle(request: Request): Promise<Response> {
  return handleSignInRequest(await getServices(), request);
}

export { handle as GET, handle as POST };
