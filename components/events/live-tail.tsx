"use client";

import { Pause, Play } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { apiUrl } from "@/components/api/urls";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { formatNumber } from "@/components/ui/format";

const BEAT_MS = 500;
const RECONNECT_MS = 3000;

/**
 * Follows the stream, and reports how many events came at most twice a second. The frames are only counted:
 * the list is read again instead, so that the server applies the filters and a flood costs the page nothing more.
 * Returns whether the stream is connected.
 */
function useLiveTail(onArrivals: (count: number) => void): boolean {
  const [connected, setConnected] = useState(false);
  const report = useEffectEvent(onArrivals);

  useEffect(() => {
    const url =
      location.origin.replace(/^http/, "ws") + apiUrl("/v1/stream", { query: { include_raw: false } });
    let socket: WebSocket;
    let reconnect: ReturnType<typeof setTimeout>;
    let arrivals = 0;

    function connect(): void {
      socket = new WebSocket(url);
      socket.onopen = () => {
        setConnected(true);
        // Events may have come since the list was read.
        report(0);
      };
      socket.onmessage = () => arrivals++;
      socket.onclose = () => {
        setConnected(false);
        reconnect = setTimeout(connect, RECONNECT_MS);
      };
    }
    connect();
    const beat = setInterval(() => {
      if (arrivals > 0) report(arrivals);
      arrivals = 0;
    }, BEAT_MS);

    return () => {
      clearInterval(beat);
      clearTimeout(reconnect);
      socket.onclose = null;
      socket.close();
    };
  }, []);

  return connected;
}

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
