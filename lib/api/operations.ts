import type { Operation } from "./operation";
import { accountOperations } from "./routes/account";
import { connectionOperations } from "./routes/connections";
import { deliveryOperations } from "./routes/deliveries";
import { endpointOperations } from "./routes/endpoints";
import { eventOperations } from "./routes/events";
import { replayOperations } from "./routes/replays";
import { settingsOperations } from "./routes/settings";
import { inboxOperations } from "./routes/inbox";
import { monitoringOperations } from "./routes/monitoring";
import { sourceOperations } from "./routes/sources";
import { streamOperations } from "./routes/stream";
import { workspaceOperations } from "./routes/workspaces";

export const OPERATIONS: readonly Operation[] = [
  ...sourceOperations,
  ...connectionOperations,
  ...endpointOperations,
  ...eventOperations,
  ...streamOperations,
  ...deliveryOperations,
  ...replayOperations,
  ...settingsOperations,
  ...monitoringOperations,
  ...workspaceOperations,
  ...accountOperations,
  ...inboxOperations,
];
