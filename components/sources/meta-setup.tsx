import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { CopyField } from "@/components/ui/copy";
import { Disclosure } from "@/components/ui/disclosure";
import { metaCanReach } from "@/lib/ingest/sources/meta-can-reach";
import type { Source } from "@/lib/ingest/sources/schemas";
import { META_FIELDS } from "@/lib/whatsapp/catalogue";

/** What to paste into Meta's app dashboard, under its names there. */
export function MetaSetup({ source }: { source: Source }): ReactNode {
  return (
    <div className="@container space-y-3">
      <div className="grid gap-3 @4xl:grid-cols-[6fr_5fr]">
        <div className="min-w-0 space-y-1">
          <p className="text-muted">Callback URL</p>
          <CopyField value={source.ingest_url} label="callback URL" />
        </div>
        <div className="min-w-0 space-y-1">
          <p className="text-muted">Verify token</p>
          <CopyField value={source.verify_token} label="verify token" />
        </div>
      </div>
      {!metaCanReach(source.ingest_url) && (
        <Callout tone="warning" title="Meta cannot reach this address">
          Meta calls only public HTTPS. Put Postern behind a proxy or a tunnel, and set{" "}
          <code className="inline-code">POSTERN_PUBLIC_URL</code> to its address. Sample events work without
          one.
        </Callout>
      )}
      <Disclosure summary="Where to paste these, and the fields to subscribe to">
        <div className="space-y-2">
          <p>
            In Meta&apos;s app dashboard, open WhatsApp, then Configuration. Save both values, then subscribe
            to:
          </p>
          <Fields recommended />
          <p>And, if your account has the feature:</p>
          <Fields recommended={false} />
        </div>
      </Disclosure>
    </div>
  );
}

function Fields({ recommended }: { recommended: boolean }): ReactNode {
  return (
    <ul className="flex flex-wrap gap-1.5">
      {META_FIELDS.filter((field) => field.recommended === recommended).map(({ name }) => (
        <li key={name} className="inline-code">
          {name}
        </li>
      ))}
    </ul>
  );
}
