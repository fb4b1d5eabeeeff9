import { listAudit, listAuditActors } from "@/lib/access/audit/list-audit";
import {
  auditActorSchema,
  auditEntrySchema,
  listAuditActorsSchema,
  listAuditSchema,
} from "@/lib/access/audit/schemas";
import { pageOf } from "@/lib/base/pages";
import { defineOperation } from "../operation";

export const auditOperations = [
  defineOperation({
    id: "listAuditEntries",
    method: "GET",
    path: "/v1/audit-log",
    tag: "Workspaces",
    summary: "List who changed what",
    access: "read",
    query: listAuditSchema,
    response: pageOf(auditEntrySchema),
    run: (context, { query }) => listAudit(context, query),
  }),
  defineOperation({
    id: "listAuditActors",
    method: "GET",
    path: "/v1/audit-log/actors",
    tag: "Workspaces",
    summary: "List who is in the audit log",
    description: "Each person and API key that has an entry, former members and revoked keys included.",
    access: "read",
    query: listAuditActorsSchema,
    response: pageOf(auditActorSchema),
    run: (context, { query }) => listAuditActors(context, query),
  }),
];
