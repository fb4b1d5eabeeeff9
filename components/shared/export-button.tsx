import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import { buttonClass } from "@/components/ui/button";

interface ExportButtonProps {
  list: keyof typeof LABELS;
  href: string;
}

const LABELS = { events: "Export JSONL", deliveries: "Export CSV", figures: "Export CSV" };

/** A refused download shows only as a failed file, so the login and the connection are tried first. */
async function download(href: string): Promise<void> {
  await api.get("/v1/me");
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

/** A plain link, so that the browser saves the file as it arrives rather than the page holding all of it. */
export function ExportButton({ list, href }: ExportButtonProps): ReactNode {
  const start = useApiMutation(download);
  return (
    <a
      download
      href={href}
      onClick={(event) => {
        event.preventDefault();
        start.mutate(href);
      }}
      title={`Download all the ${list} that match the filters`}
      className={buttonClass({})}
    >
      <Download />
      {LABELS[list]}
    </a>
  );
}
