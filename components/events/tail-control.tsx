"use client";

import { Pause, Play } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { formatNumber } from "@/components/ui/format";
import { useLiveTail } from "./use-live-tail";

interface TailControlProps {
  paused: boolean;
  onPausedChange: (paused: boolean) => void;
  /** Called, unless paused, when the log may have grown. */
  onNews: () => void;
}

export function TailControl({ paused, onPausedChange, onNews }: TailControlProps): ReactNode {
  const [missed, setMissed] = useState(0);
  const connected = useLiveTail((count) => (paused ? setMissed(missed + count) : onNews()));

  function toggle(): void {
    setMissed(0);
    onPausedChange(!paused);
    if (paused) onNews();
  }

  return (
    <>
      {paused ? (
        <Badge dot>{missed > 0 ? `Paused, ${formatNumber(missed)} new in the log` : "Paused"}</Badge>
      ) : (
        <Badge dot tone={connected ? "success" : "neutral"}>
          {connected ? "Live" : "Connecting"}
        </Badge>
      )}
      <Button onClick={toggle}>
        {paused ? <Play /> : <Pause />}
        {paused ? "Resume" : "Pause"}
      </Button>
    </>
  );
}
