import { reportMessages, reportMessagesAsCsv } from "@/lib/monitoring/reports/report-messages";
import { messageReportQuerySchema, messageReportSchema } from "@/lib/monitoring/reports/schemas";
import { download } from "../download";
import { defineOperation } from "../operation";

export const reportOperations = [
  defineOperation({
    id: "reportMessages",
    method: "GET",
    path: "/v1/reports/messages",
    tag: "Monitoring",
    summary: "Count outbound messages",
    description:
      "Each message counts once in each column that it reached, on the UTC day that it was sent. The figures outlive retention and erasure. With format=csv the answer is a file of the rows.",
    access: "read",
    query: messageReportQuerySchema,
    alsoProduces: "text/csv",
    response: messageReportSchema,
    run: (context, { query }) =>
      query.format === "csv"
        ? download(context, [`messages-by-${query.group_by}`, "csv"], reportMessagesAsCsv(context, query))
        : reportMessages(context, query),
  }),
];
