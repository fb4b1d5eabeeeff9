import type { Operation } from "@/lib/api/operation";
import { accountOperations } from "./account";
import { alertChannelOperations } from "./alert-channels";
import { auditOperations } from "./audit";
import { automationOperations } from "./automations";
import { clientOperations } from "./clients";
import { connectionOperations } from "./connections";
import { deliveryOperations } from "./deliveries";
import { endpointOperations } from "./endpoints";
import { eventOperations } from "./events";
import { exportOperations } from "./exports";
import { inboxOperations } from "./inbox";
import { invitationOperations } from "./invitations";
import { keyOperations } from "./keys";
import { memberOperations } from "./members";
import { monitoringOperations } from "./monitoring";
import { openApiOperation } from "./openapi";
import { replayOperations } from "./replays";
import { sendingOperations } from "./sending";
import { settingsOperations } from "./settings";
import { sourceOperations } from "./sources";
import { streamOperations } from "./stream";
import { taskOperations } from "./tasks";
import { workspaceOperations } from "./workspaces";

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
  ...alertChannelOperations,
  ...taskOperations,
  ...inboxOperations,
  ...sendingOperations,
  ...automationOperations,
  ...workspaceOperations,
  ...clientOperations,
  ...auditOperations,
  ...keyOperations,
  ...memberOperations,
  ...invitationOperations,
  ...accountOperations,
  openApiOperation(() => OPERATIONS),
];
