import { numberName } from "@/components/connections/connection-labels";
import { formatCount, formatDuration, formatNumber, formatTime } from "@/components/ui/format";
import type { Tone } from "@/components/ui/tone";
import { EMAIL_CHANNEL, type Alert } from "@/lib/base/alerting/schemas";
import { MINUTE } from "@/lib/base/clock";
import type { Task } from "@/lib/base/tasks/schemas";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { Connection } from "@/lib/ingest/connections/schemas";
import type { Source } from "@/lib/ingest/sources/schemas";
import { SIGNATURE_FAILURES_TO_ALERT, type Status } from "@/lib/monitoring/alerts/schemas";
import { withAlerts } from "./alert-concerns";
import { KINDS, type Concern, type Maybe } from "./concern";
import { endpointConcerns } from "./endpoint-concerns";

export interface Situation {
  status: Status;
  endpoints: Endpoint[];
  sources: Source[];
  connections: Connection[];
  /** The unfinished ones. */
  tasks: Task[];
  /** The open ones. */
  alerts: Alert[];
}

function systemConcerns({ workers, mail }: Status): Maybe[] {
  const aboutMail = { kind: "mail", action: { label: "Open alerts", href: "/alerts" } } as const;
  return [
    workers.alive === 0 && {
      kind: "workers",
      subjectId: "workers",
      tone: "danger",
      title: "No worker is running",
      remedy:
        "Events are stored, but nothing is delivered. Start a worker with “postern start --role worker”, and it carries on with what waits.",
      action: { label: "See what waits", href: "/deliveries?status=pending,failed" },
    },
    mail.error !== null && {
      ...aboutMail,
      subjectId: EMAIL_CHANNEL,
      tone: "warning",
      title: "Alert emails are not getting through",
      remedy: `Check SMTP_URL and the addresses. The last try ended with: ${mail.error}`,
    },
    mail.transport === "files" && {
      ...aboutMail,
      subjectId: "files",
      tone: "neutral",
      title: "Mail is not set up",
      remedy: "Alert emails are saved as files, and reach nobody. Set SMTP_URL to have them sent.",
    },
  ];
}

function clockConcerns({ leap, now, log_ahead_until: logTime }: Status["clock"]): Maybe[] {
  const about = { kind: "clock", tone: "warning" } as const;
  return [
    leap !== null && {
      ...about,
      subjectId: "leap",
      title: "The clock has leapt ahead, so the purge waits",
      remedy: `Postern last ran on ${formatTime(leap.from, "date")}, and the server now says ${formatTime(now, "date")}. If that is wrong, correct it before ${formatTime(leap.purge_waits_until)} by that clock, when the purge goes on.`,
    },
    logTime !== null && {
      ...about,
      subjectId: "log",
      title: "The newest event lies in the future",
      remedy: `Check the clock of every server. New events are delivered as usual, but carry the time ${formatTime(logTime)} until the clock reaches it.`,
    },
  ];
}

function sourceConcerns(source: Source, now: number): Maybe[] {
  const { id: subjectId, name, signature_failures_in_a_row: refused } = source;
  const silentMs = now - Date.parse(source.last_event_at ?? source.created_at);
  const action = { label: "Open sources", href: "/sources" };
  return [
    refused > 0 && {
      kind: "signatures",
      subjectId,
      tone: refused >= SIGNATURE_FAILURES_TO_ALERT ? "danger" : "warning",
      title: `${name} is refusing POSTs for a bad signature`,
      remedy: `${formatNumber(refused)} in a row, none stored. If Meta is the sender, correct the app secret: Meta retries for seven days, and then they are lost.`,
      action,
    },
    silentMs > (source.silence_alert_minutes ?? Infinity) * MINUTE && {
      kind: "silent",
      subjectId,
      tone: "warning",
      title: `${name} has been silent for ${formatDuration(Math.floor(silentMs / MINUTE) * MINUTE)}`,
      remedy: "Check the callback URL and the subscribed fields in Meta's dashboard.",
      action,
    },
  ];
}

function routeConcern(connection: Connection): Maybe {
  const { id: subjectId, route } = connection;
  const action = { label: "See the route", href: `/connections?connection=${subjectId}` };
  const about = { kind: "route", subjectId, action } as const;
  const name = numberName(connection);
  if (route.problem !== null)
    return { ...about, tone: "danger", title: `The route of ${name} is out of sync`, remedy: route.problem };
  return (
    route.check_error !== null && {
      ...about,
      tone: "warning",
      title: `The route of ${name} cannot be checked`,
      remedy: route.check_error,
    }
  );
}

function taskConcern({ id, title, status }: Task): Maybe {
  return (
    status === "failing" && {
      kind: "task",
      subjectId: id,
      tone: "warning",
      title: `A task is failing: ${title}`,
      remedy: `Its work so far is kept, and Postern keeps trying. Look for ${id} in the worker's log, and check the database's disk.`,
    }
  );
}

function byUrgency(left: Concern, right: Concern): number {
  const urgency = ({ tone, kind }: Concern): number =>
    ["danger", "warning", "neutral"].indexOf(tone) * KINDS.length + KINDS.indexOf(kind);
  return urgency(left) - urgency(right);
}

/** Open alerts first, and then the rest, each by urgency. */
export function findConcerns(
  { status, endpoints, sources, connections, tasks, alerts }: Situation,
  now: number,
): Concern[] {
  const concerns = [
    ...systemConcerns(status),
    ...clockConcerns(status.clock),
    ...sources.flatMap((source) => sourceConcerns(source, now)),
    ...connections.map(routeConcern),
    ...tasks.map(taskConcern),
    ...endpoints.flatMap((endpoint) => {
      const health = status.endpoints.find(({ endpoint_id }) => endpoint_id === endpoint.id);
      return endpointConcerns(endpoint, health);
    }),
  ].filter((concern) => concern !== false);
  return withAlerts(concerns, alerts).sort(
    (left, right) => Number(!left.alert) - Number(!right.alert) || byUrgency(left, right),
  );
}

export interface Health {
  tone: Tone;
  sentence: string;
}

function alarm(worst: Concern, concerns: Concern[], { status }: Situation): string {
  if (worst.kind === "alert") return `${worst.title}.`;
  if (worst.kind === "signatures") return "Incoming events are being refused, and may be lost.";
  if (worst.kind === "workers") return "Nothing is being delivered, but every event is stored.";
  if (worst.kind === "route") return "Meta may be sending a number's events to the wrong place.";
  if (worst.kind === "circuit") {
    const failing = concerns.filter(({ kind }) => kind === "circuit").length;
    return `${formatCount(failing, "endpoint is", "endpoints are")} failing, but every event is stored.`;
  }
  const dead = status.endpoints.reduce((sum, endpoint) => sum + endpoint.dead, 0);
  return `${formatCount(dead, "delivery needs", "deliveries need")} a replay, but every event is stored.`;
}

/** Answers the first question of an incident: is anything lost? */
export function healthOf(situation: Situation, concerns: Concern[]): Health {
  const { sources, endpoints, status } = situation;
  const [worst] = concerns.toSorted(byUrgency);
  if (worst?.tone === "danger") return { tone: "danger", sentence: alarm(worst, concerns, situation) };
  if (worst?.tone === "warning") {
    const warnings = concerns.filter(({ tone }) => tone === "warning").length;
    return { tone: "warning", sentence: `${formatCount(warnings, "thing needs", "things need")} a look.` };
  }
  const hasEvents = status.events_stored > 0;
  if (sources.length === 0) {
    return hasEvents
      ? { tone: "warning", sentence: "There is no source, so no new event can arrive." }
      : { tone: "accent", sentence: "Postern is running, and ready for its first source." };
  }
  if (!status.first_run.event_received)
    return {
      tone: "accent",
      sentence: `Postern is waiting for ${hasEvents ? "an event from Meta" : "Meta's first event"}.`,
    };
  if (!endpoints.some((endpoint) => endpoint.status === "active"))
    return { tone: "accent", sentence: "Events are being stored, and no endpoint is active to take them." };
  if (worst?.kind === "mended")
    return {
      tone: "accent",
      sentence: "Events are being stored, and an endpoint that was failing answers again.",
    };
  return { tone: "success", sentence: "All is well: events are being stored and delivered." };
}
