import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { type QueryParams, withQuery } from "./client";
import { currentWorkspaceId } from "./workspace";

interface ExportButtonProps {
  list: "events" | "deliveries";
  filters: QueryParams;
}

const LABELS = { events: "Export JSONL", deliveries: "Export CSV" };

/** A plain link, so that the browser saves the file as it arrives rather than the page holding all of it. */
export function ExportButton({ list, filters }: ExportButtonProps): ReactNode {
  return (
    <a
      download
      href={withQuery(`/v1/exports/${list}`, { ...filters, workspace: currentWorkspaceId() })}
      title={`Download all the ${list} that match the filters`}
      className={buttonClass({})}
    >
      <Download />
      {LABELS[list]}
    </a>
  );
}
