import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { CopyId } from "@/components/ui/copy";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Progress } from "@/components/ui/progress";
import { RelativeTime } from "@/components/ui/time";
import type { Task, TaskKind } from "@/lib/base/tasks/schemas";

/** What holds until the task ends. */
const MEANWHILE: Record<TaskKind, string> = {
  erase_contact: "The person is already gone from everything that Postern shows or sends.",
  delete_endpoint: "Nothing more is sent to it. Those not yet cancelled still read Pending or Retrying.",
  queue_replay: "What is queued so far is being sent.",
  cancel_replay: "Those not yet cancelled may still be sent.",
  release_backlog: "Those not yet brought forward keep their retry times.",
  free_lines: "Those not yet freed still wait for the one before.",
  retry_transforms: "Those not yet reached keep their retry times.",
  erase_client: "Nobody can reach the client, and nothing more is sent for it.",
};

function describeProgress({ kind, done, total }: Task): string {
  const amount = (count: number): string =>
    kind === "erase_contact" ? formatCount(count, "event") : formatCount(count, "delivery", "deliveries");
  return total === null || done > total
    ? `${amount(done)} so far`
    : `${formatNumber(done)} of ${amount(total)}`;
}

export function UnfinishedTasks({ tasks }: { tasks: Task[] }): ReactNode {
  if (tasks.length === 0) return null;
  return (
    <Section flush title="Background tasks" description="They go on by themselves, and after a restart too.">
      <ul className="divide-y">
        {tasks.map((task) => (
          <TaskRow key={task.id} task={task} />
        ))}
      </ul>
    </Section>
  );
}

function TaskRow({ task }: { task: Task }): ReactNode {
  const { id, kind, title, done, total, created_at } = task;
  const isFailing = task.status === "failing";
  const tone = isFailing ? "warning" : "accent";
  return (
    <li className="grid items-center gap-x-6 gap-y-2 px-4 py-3 md:grid-cols-[minmax(0,1fr)_16rem]">
      <div className="min-w-0 space-y-0.5">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium">
          <Badge dot tone={tone}>
            {isFailing ? "Failing" : "Running"}
          </Badge>
          {title}
        </p>
        <p className="text-muted">{MEANWHILE[kind]}</p>
        <p className="flex flex-wrap items-center gap-x-3 text-xs text-muted">
          <span>
            Started <RelativeTime value={created_at} />
          </span>
          <CopyId value={id} />
        </p>
      </div>
      <div className="space-y-1">
        {total !== null && total > 0 && (
          <Progress label={title} value={Math.min(done, total)} max={total} tone={tone} />
        )}
        <p className="text-xs text-muted tabular-nums">{describeProgress(task)}</p>
      </div>
    </li>
  );
}
