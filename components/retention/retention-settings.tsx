"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { formatBytes, formatNumber } from "@/components/ui/format";
import { Stat, StatRow } from "@/components/ui/stat";
import { QueryState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { STUB_DAYS } from "@/lib/data/retention/schemas";
import { MediaArchive } from "./media-archive";
import { WindowForm } from "./window-form";

export function RetentionSettings(): ReactNode {
  return (
    <QueryState
      query={useApiQuery(
        "/v1/settings",
        {},
        { refetchInterval: ({ state }) => (state.data?.archive_media ? 5000 : false) },
      )}
    >
      {({ storage, retention_days, archive_media }) => (
        <>
          <StatRow>
            <Stat
              label="Storage in use"
              value={formatBytes(storage.estimated_bytes + storage.media.bytes)}
              hint={`An estimate, with indexes${storage.media.kept > 0 ? " and files" : ""}`}
            />
            <Stat label="Events kept" value={formatNumber(storage.events)} hint="Inside the window" />
            <Stat
              label="Oldest event"
              value={storage.oldest_event_at ? <Time value={storage.oldest_event_at} style="date" /> : "None"}
            />
            <Stat
              label="Stubs"
              value={formatNumber(storage.stubs)}
              hint={`Expired; listed for ${STUB_DAYS} days more`}
            />
          </StatRow>
          <WindowForm current={retention_days} />
          <MediaArchive isOn={archive_media} storage={storage.media} />
        </>
      )}
    </QueryState>
  );
}
