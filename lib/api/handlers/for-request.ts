import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";

/** A new request's id, and services whose log puts it on every line. */
export function forRequest(services: Services): [requestId: string, services: Services] {
  const requestId = newId("req", services.clock.now());
  return [requestId, { ...services, log: services.log.child({ request_id: requestId }) }];
}
