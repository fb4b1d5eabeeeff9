"use client";

import { RotateCcw } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { ReplayDialog } from "./replay-dialog";
import type { ReplayDraft } from "./replay-draft";

/** A page's way into the dialog. `?replay=1` opens it too, as in an alert's link. */
export function ReplayButton(props: { initial: ReplayDraft; note?: string }): ReactNode {
  const [asked, setAsked] = useQueryState("replay");
  if (!useCan("operate")) return null;
  return (
    <>
      <Button variant="primary" onClick={() => setAsked("1")}>
        <RotateCcw />
        Replay events
      </Button>
      <ReplayDialog {...props} open={asked !== null} onOpenChange={() => setAsked(null)} />
    </>
  );
}
