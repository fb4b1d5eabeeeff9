"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Callout } from "@/components/ui/callout";
import { formatCount } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import type { Status } from "@/lib/monitoring/alerts/schemas";
import { AlertAddresses } from "./alert-addresses";

export function EmailSettings(): ReactNode {
  const statusQuery = useApiQuery("/v1/status", {}, { refetchInterval: 3000 });
  const settingsQuery = useApiQuery("/v1/settings");
  return (
    <QueryState query={statusQuery}>
      {({ mail }) => (
        <>
          <MailTrouble mail={mail} />
          <QueryState query={settingsQuery}>
            {({ alert_emails }) => <AlertAddresses chosen={alert_emails} mail={mail} />}
          </QueryState>
        </>
      )}
    </QueryState>
  );
}

function MailTrouble({ mail }: { mail: Status["mail"] }): ReactNode {
  if (mail.error !== null) {
    return (
      <Callout tone="danger" title="Alert emails are not getting through">
        The last try ended with <code className="inline-code">{mail.error}</code>
        {mail.waiting > 0 && ` Postern keeps trying ${formatCount(mail.waiting, "email")} for up to a week.`}
      </Callout>
    );
  }
  if (mail.refused.length > 0) {
    return (
      <Callout
        tone="warning"
        title={`The mail server refused ${formatCount(mail.refused.length, "address", "addresses")}`}
      >
        <ul>
          {mail.refused.map(({ address, reason }) => (
            <li key={address}>
              {address}: <code className="inline-code">{reason}</code>
            </li>
          ))}
        </ul>
        The last alert reached the others.
      </Callout>
    );
  }
  return (
    mail.transport === "files" && (
      <Callout tone="warning" title="Mail is not set up">
        Alert emails are saved as .eml files under <code className="inline-code">mail</code> in the data
        folder, and reach nobody. Set <code className="inline-code">SMTP_URL</code> and restart Postern to
        have them sent.
      </Callout>
    )
  );
}
