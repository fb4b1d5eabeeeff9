import { listAudit } from "@/lib/audit/list-audit";
import { auditEntrySchema, listAuditSchema } from "@/lib/audit/schemas";
import { pageOf } from "@/lib/core/pages";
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
];
