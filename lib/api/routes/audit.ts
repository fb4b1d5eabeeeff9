import { listAudit } from "@/lib/access/audit/list-audit";
import { auditEntrySchema, listAuditSchema } from "@/lib/access/audit/schemas";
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
];
