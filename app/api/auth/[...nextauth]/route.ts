import { handleSignInRequest } from "@/lib/api/handle-sign-in";
import { getServices } from "@/lib/infra/services";

function handle(request: Request): Promise<Response> {
  return handleSignInRequest(getServices(), request);
}

export { handle as GET, handle as POST };
