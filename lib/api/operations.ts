import type { Operation } from "./operation";
import { deliveryOperations } from "./routes/deliveries";
import { endpointOperations } from "./routes/endpoints";
import { eventOperations } from "./routes/events";
import { sourceOperations } from "./routes/sources";

export const OPERATIONS: readonly Operation[] = [
  ...sourceOperations,
  ...endpointOperations,
  ...eventOperations,
  ...deliveryOperations,
];
