import { numberName } from "@/components/connections/connection-labels";
import { endpointName } from "@/components/shared/endpoints";
import { formatCount, formatDuration, formatNumber, formatTime } from "@/components/ui/format";
import type { Tone } from "@/components/ui/tone";
import { MINUTE, SECOND } from "@/lib/base/clock";
import type { Task } from "@/lib/base/tasks/schemas";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { Connection } from "@/lib/ingest/connections/schemas";
import type { Source } from "@/lib/ingest/sources/schemas";
import {
  SIGNATURE_FAILURES_TO_ALERT,
  type EndpointHealth,
  type Status,
} from "@/lib/monitoring/alerts/schemas";

/** Most urgent first. */
const KINDS = [
  "signatures",
  "workers",
  "route",
  "circuit",
  "dead",
  "clock",
  "task",
  "silent",
  "behind",
  "unverified",
  "paused",
  "mail",
] as const;
const BEHIND_AFTER_SECONDS = 5 * 60;

export interface Concern {
  kind: (typeof KINDS)[number];
  subjectId: string;
  /** A neutral one is worth knowing, but does not stop events. */
  tone: "danger" | "warning" | "neutral";
  title: string;
  remedy: string;
  /** Absent when the remedy lies outside the console. */
  action?: { label: string; href: string };
  /** In place of `action`, for those who may operate. */
  operatorAction?: { label: string; href: string };
}

export interface Situation {
  status: Status;
  endpoints: Endpoint[];
  sources: Source[];
  connections: Connection[];
  /** The unfinished ones. */
  tasks: Task[];
}

type Maybe = Concern | false;

const deliveries = (count: number): string => formatCount(count, "delivery", "deliveries");

function systemConcerns({ workers, mail }: Status): Maybe[] {
  const aboutMail = { kind: "mail", action: { label: "Alert settings", href: "/settings/alerts" } } as const;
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
      subjectId: "failing",
      tone: "warning",
      title: "Alert emails are not getting through",
      remedy: `Check SMTP_URL and the addresses. The last try ended with: ${mail.error}`,
    },
    mail.transport === "files" && {
      ...aboutMail,
      subjectId: "files",
      tone: "neutral",
      title: "Mail is not set up",
      remedy: "Alerts are saved as files, and reach nobody. Set SMTP_URL to have them emailed.",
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

function deadConcern(endpoint: Endpoint, { dead, replays_waiting: replaying }: EndpointHealth): Maybe {
  const list = `/deliveries?endpoint_id=${endpoint.id}&status=dead`;
  const about = {
    kind: "dead",
    subjectId: endpoint.id,
    title: `${deliveries(dead)} to ${endpointName(endpoint)} ${dead === 1 ? "is" : "are"} dead`,
  } as const;
  if (dead === 0) return false;
  if (replaying >= dead) {
    const remedy = `A replay is under way, with ${formatNumber(replaying)} still queued.`;
    return { ...about, tone: "warning", remedy, action: { label: "See the replay", href: "/replays" } };
  }
  return {
    ...about,
    tone: "danger",
    remedy: `The retries ran out, but the events are still stored. ${endpoint.circuit === "open" ? "Mend the receiver, then replay them." : "Replay them."}`,
    action: { label: "See them", href: list },
    operatorAction: { label: "Replay", href: `${list}&replay=1` },
  };
}

function flowConcern(endpoint: Endpoint, health: EndpointHealth | undefined): Maybe {
  const { id: subjectId, status, backlog } = endpoint;
  const name = endpointName(endpoint);
  const waiting = `${deliveries(backlog.size)} ${backlog.size === 1 ? "waits" : "wait"}`;
  const failure = endpoint.consecutive_failures > 0 ? health?.last_failure : undefined;
  const diagnosis = failure && `${failure.explanation} ${failure.fix ?? ""}`;
  const about = {
    subjectId,
    tone: "warning",
    action: { label: "Open endpoint", href: `/endpoints/${subjectId}` },
  } as const;
  if (status === "pending_verification") {
    const remedy = "Nothing is sent to it until it answers a ping.";
    return { ...about, kind: "unverified", title: `${name} is not verified`, remedy };
  }
  if (status === "disabled") {
    const remedy = `${waiting}. Resume it to send them.`;
    return (
      backlog.size > 0 && { ...about, kind: "paused", tone: "neutral", title: `${name} is paused`, remedy }
    );
  }
  if (endpoint.circuit === "open") {
    const held = backlog.size > 0 ? waiting : "new deliveries will wait";
    const remedy = `${diagnosis ?? ""} Its circuit is open, so ${held} for its first success.`.trim();
    return { ...about, kind: "circuit", tone: "danger", title: `${name} is failing`, remedy };
  }
  const age = backlog.age_seconds ?? 0;
  return (
    age > BEHIND_AFTER_SECONDS && {
      ...about,
      kind: "behind",
      title: `${name} has ${deliveries(backlog.size)} waiting`,
      remedy: `The oldest is ${formatDuration(age * SECOND)} old. ${diagnosis ?? "Postern keeps trying. Open one to see what holds it up."}`,
      action: { label: "See what waits", href: `/deliveries?endpoint_id=${subjectId}&status=pending,failed` },
    }
  );
}

export function findConcerns(
  { status, endpoints, sources, connections, tasks }: Situation,
  now: number,
): Concern[] {
  const urgency = ({ tone, kind }: Concern): number =>
    ["danger", "warning", "neutral"].indexOf(tone) * KINDS.length + KINDS.indexOf(kind);
  return [
    ...systemConcerns(status),
    ...clockConcerns(status.clock),
    ...sources.flatMap((source) => sourceConcerns(source, now)),
    ...connections.map(routeConcern),
    ...tasks.map(taskConcern),
    ...endpoints.flatMap((endpoint) => {
      const health = status.endpoints.find(({ endpoint_id }) => endpoint_id === endpoint.id);
      return [flowConcern(endpoint, health), health !== undefined && deadConcern(endpoint, health)];
    }),
  ]
    .filter((concern) => concern !== false)
    .sort((left, right) => urgency(left) - urgency(right));
}

export interface Health {
  tone: Tone;
  sentence: string;
}

function alarm(worst: Concern, concerns: Concern[], { status }: Situation): string {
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

/** Answers the first question of an incident: is anything lost? `concerns` are most urgent first. */
export function healthOf(situation: Situation, concerns: Concern[]): Health {
  const { sources, endpoints, status } = situation;
  const [worst] = concerns;
  if (worst?.tone === "danger") return { tone: "danger", sentence: alarm(worst, concerns, situation) };
  if (worst?.tone === "warning") {
    const warnings = concerns.filter(({ tone }) => tone === "warning").length;
    return { tone: "warning", sentence: `${formatCount(warnings, "thing needs", "things need")} a look.` };
  }
  if (sources.length === 0)
    return { tone: "accent", sentence: "Postern is running, and ready for its first source." };
  if (!status.first_run.event_received)
    return { tone: "accent", sentence: "Postern is waiting for Meta's first event." };
  if (!endpoints.some((endpoint) => endpoint.status === "active"))
    return { tone: "accent", sentence: "Events are being stored, and no endpoint is active to take them." };
  return { tone: "success", sentence: "All is well: events are being stored and delivered." };
}
