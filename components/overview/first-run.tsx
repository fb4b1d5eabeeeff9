"use client";

import { Check } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useCan, useMe } from "@/components/api/me";
import { AddEndpointDialog } from "@/components/endpoints/add-endpoint-dialog";
import { MetaSetup } from "@/components/sources/meta-setup";
import { SendSampleDialog } from "@/components/sources/send-sample-dialog";
import { AddSourceDialog } from "@/components/sources/source-form";
import { Button, ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Progress } from "@/components/ui/progress";
import type { Situation } from "./concerns";

interface Step {
  title: string;
  done: boolean;
  /** These three are shown until the step is done. */
  hint: string;
  action?: ReactNode;
  details?: ReactNode;
}

function ChecklistStep({ step, number }: { step: Step; number: number }): ReactNode {
  const { title, done, hint, action, details } = step;
  return (
    <li className="flex gap-3 px-4 py-3 sm:gap-4">
      <span
        aria-hidden
        className={cn(
          "grid size-5 shrink-0 place-items-center rounded-full text-xs font-medium sm:mx-2.5",
          done ? "bg-success-soft text-success" : "border border-line-strong text-muted",
        )}
      >
        {done ? <Check className="size-3.5" /> : number}
      </span>
      <div className="min-w-0 flex-1 space-y-3">
        <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
          <div className="min-w-0 flex-1 basis-64">
            <p className={done ? "text-muted" : "font-semibold"}>
              {title}
              <span className="sr-only">{done ? ": done" : ": to do"}</span>
            </p>
            {!done && <p className="text-muted">{hint}</p>}
          </div>
          {!done && action}
        </div>
        {!done && details}
      </div>
    </li>
  );
}

type Task = "source" | "endpoint" | "sample";

function stepsOf(
  { status, sources, endpoints, parent }: Situation,
  start: (task: Task, label: string) => ReactNode,
): Step[] {
  const facts = status.first_run;
  const [source] = sources;
  const [endpoint] = endpoints;
  const sourceSteps: Step[] = [
    {
      title: "Add a source",
      done: facts.source_added,
      hint: "A source is one Meta app. With no Meta app yet, any secret will do for sample events.",
      action: start("source", "Add source"),
    },
    {
      title: "Pass Meta's handshake",
      done: facts.handshake_seen,
      hint: "Paste the source's callback URL and verify token into Meta's app dashboard. Meta calls at once.",
      details: source && <MetaSetup source={source} />,
    },
    {
      title: "Receive a signed event",
      done: facts.event_received,
      hint: "Send a WhatsApp message to your number, or press Test beside a field in Meta's dashboard.",
    },
  ];
  const clientStep: Step = {
    title: "Receive an event",
    done: facts.event_received,
    hint: `Send a WhatsApp message to one of this client's numbers. ${parent?.name} looks after the link to Meta.`,
  };
  return [
    ...(parent ? [clientStep] : sourceSteps),
    {
      title: "Verify an endpoint",
      done: facts.endpoint_verified,
      hint: "An endpoint is your server's URL. It is verified once it answers Postern's ping.",
      action: endpoint ? (
        <ButtonLink href={`/endpoints/${endpoint.id}`}>Finish verifying</ButtonLink>
      ) : (
        start("endpoint", "Add endpoint")
      ),
    },
    {
      title: "Make the first delivery",
      done: facts.delivery_succeeded,
      hint: parent
        ? "The next event goes to the endpoint."
        : "No Meta account yet? A sample event takes the same path as a real one.",
      action: source && start("sample", "Send a sample event"),
    },
  ];
}

/** Whether the checklist is hidden in this browser. Some never need every step, as when a proxy answers the handshake. */
function useHidden(): [boolean, () => void] {
  const key = `postern.checklist-hidden.${useMe().workspace.id}`;
  const [hidden, setHidden] = useState(() => localStorage.getItem(key) !== null);
  function hide(): void {
    localStorage.setItem(key, "yes");
    setHidden(true);
  }
  return [hidden, hide];
}

/** The dialogs outlast the checklist, since one of them may still be showing a secret. */
export function FirstRun({ situation }: { situation: Situation }): ReactNode {
  const canOperate = useCan("operate");
  const [hidden, hide] = useHidden();
  const [task, setTask] = useState<Task>();
  const { source_added, endpoint_verified, delivery_succeeded } = situation.status.first_run;
  const { parent, clients } = situation;
  // A client may need no endpoint of its own, and its parent no events of its own.
  const canHide = delivery_succeeded || Boolean(parent ?? clients?.total);
  const next: Task = !source_added && !parent ? "source" : endpoint_verified ? "sample" : "endpoint";
  const steps = stepsOf(
    situation,
    (chosen, label) =>
      canOperate && (
        <Button variant={chosen === next ? "primary" : "secondary"} onClick={() => setTask(chosen)}>
          {label}
        </Button>
      ),
  );
  const done = steps.filter((step) => step.done).length;
  const dialogFor = (own: Task): { open: boolean; onOpenChange: (open: boolean) => void } => ({
    open: task === own,
    onOpenChange: (open) => setTask(open ? own : undefined),
  });
  const [source] = situation.sources;

  return (
    <>
      {done < steps.length && !hidden && (
        <Section
          flush
          title="Get started"
          description={`${done} of ${steps.length} done. Each step ticks itself off.`}
          actions={
            <>
              <Progress label="Steps done" value={done} max={steps.length} className="w-28" />
              {canHide && (
                <Button variant="ghost" size="sm" onClick={hide}>
                  Hide
                </Button>
              )}
            </>
          }
        >
          <ol className="divide-y">
            {steps.map((step, index) => (
              <ChecklistStep key={step.title} step={step} number={index + 1} />
            ))}
          </ol>
        </Section>
      )}
      {canOperate && <AddSourceDialog {...dialogFor("source")} />}
      {canOperate && <AddEndpointDialog {...dialogFor("endpoint")} />}
      {canOperate && source && <SendSampleDialog {...dialogFor("sample")} sourceId={source.id} />}
    </>
  );
}
