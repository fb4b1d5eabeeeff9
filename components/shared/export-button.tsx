import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";

interface ExportButtonProps {
  list: "events" | "deliveries";
  href: string;
}

const LABELS = { events: "Export JSONL", deliveries: "Export CSV" };

/** A plain link, so that the browser saves the file as it arrives rather than the page holding all of it. */
export function ExportButton({ list, href }: ExportButtonProps): ReactNode {
  return (
    <a
      download
      href={href}
      title={`Download all the ${list} that match the filters`}
      className={buttonClass({})}
    >
      <Download />
      {LABELS[list]}
    </a>
  );
}
