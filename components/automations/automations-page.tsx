"use client";

import { Plus, Zap } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useCursorList } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState } from "@/components/ui/states";
import type { Automation } from "@/lib/inbox/automations/schemas";
import { AutomationForm } from "./automation-form";
import type { Settings } from "./automation-values";
import { AutomationsTable } from "./automations-table";
import { BLANK, readyMade } from "./ready-made";
import { RunsList } from "./runs-list";

export function AutomationsPage(): ReactNode {
  const canOperate = useCan("operate");
  const list = useCursorList(
    "/v1/automations",
    { query: { limit: 200 } },
    { refetchInterval: 5000, staleTime: 0 },
  );
  const [opened, open] = useState<Automation | Settings>();

  return (
    <>
      <PageHeader
        title="Automations"
        description="Small rules that act on new events. An event gets one automatic reply at most, and a conversation ten in an hour."
        actions={
          canOperate && (
            <Button variant="primary" onClick={() => open(BLANK)}>
              <Plus />
              Add automation
            </Button>
          )
        }
      />
      <ListCard
        list={list}
        empty={
          <EmptyState icon={<Zap />} title="No automations yet">
            An automation can reply, mark a message read, resolve a conversation or raise an alert.
          </EmptyState>
        }
      >
        <AutomationsTable automations={list.items} onOpen={open} />
      </ListCard>
      {canOperate && <ReadyMadeRules onChoose={open} />}
      <RunsList automations={list.items} />
      <Dialog
        size="lg"
        open={opened !== undefined}
        onOpenChange={() => open(undefined)}
        title={opened && "id" in opened ? opened.name : "Add an automation"}
      >
        {opened && <AutomationForm start={opened} onSaved={() => open(undefined)} />}
      </Dialog>
    </>
  );
}

function ReadyMadeRules({ onChoose }: { onChoose: (settings: Settings) => void }): ReactNode {
  return (
    <section aria-labelledby="ready-made" className="space-y-3">
      <h2 id="ready-made" className="text-base font-semibold">
        Start from a ready-made rule
      </h2>
      <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-4">
        {readyMade().map(({ icon: Icon, purpose, settings }) => (
          <button
            key={settings.name}
            type="button"
            onClick={() => onChoose(settings)}
            className="flex gap-2.5 rounded-lg border bg-surface p-3 text-left shadow-xs hover:border-accent"
          >
            <Icon className="mt-0.5 size-4 shrink-0 text-accent" />
            <span>
              <span className="block font-medium">{settings.name}</span>
              <span className="block text-xs text-muted">{purpose}</span>
            </span>
          </button>
        ))}
      </div>
    </section>
  );
}
