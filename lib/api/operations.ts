import type { Operation } from "./operation";
import { accountOperations } from "./routes/account";
import { auditOperations } from "./routes/audit";
import { connectionOperations } from "./routes/connections";
import { deliveryOperations } from "./routes/deliveries";
import { endpointOperations } from "./routes/endpoints";
import { eventOperations } from "./routes/events";
import { inboxOperations } from "./routes/inbox";
import { invitationOperations } from "./routes/invitations";
import { keyOperations } from "./routes/keys";
import { memberOperations } from "./routes/members";
import { monitoringOperations } from "./routes/monitoring";
import { openApiOperation } from "./routes/openapi";
import { exportOperations } from "./routes/exports";
import { replayOperations } from "./routes/replays";
import { settingsOperations } from "./routes/settings";
import { sendingOperations } from "./routes/sending";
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
  ...exportOperations,
  ...replayOperations,
  ...settingsOperations,
  ...monitoringOperations,
  ...inboxOperations,
  ...sendingOperations,
  ...workspaceOperations,
  ...auditOperations,
  ...keyOperations,
  ...memberOperations,
  ...invitationOperations,
  ...accountOperations,
  openApiOperation(() => OPERATIONS),
];
