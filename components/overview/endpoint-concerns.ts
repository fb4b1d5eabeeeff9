import { conditionOf, diagnosisOf } from "@/components/shared/endpoint-condition";
import { endpointName } from "@/components/shared/endpoints";
import { formatCount, formatDuration, formatNumber } from "@/components/ui/format";
import { SECOND } from "@/lib/base/clock";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { EndpointHealth } from "@/lib/monitoring/alerts/schemas";
import type { Maybe } from "./concern";

const BEHIND_AFTER_SECONDS = 5 * 60;

const deliveries = (count: number): string => formatCount(count, "delivery", "deliveries");

function deadConcern(endpoint: Endpoint, health: EndpointHealth): Maybe {
  const { dead, replays_waiting: replaying } = health;
  if (dead === 0) return false;
  const list = `/deliveries?endpoint_id=${endpoint.id}&status=dead&resolution=open`;
  const about = {
    kind: "dead",
    subjectId: endpoint.id,
    title: `${deliveries(dead)} to ${endpointName(endpoint)} ${dead === 1 ? "is" : "are"} dead`,
  } as const;
  if (replaying >= dead) {
    const remedy = `A replay is under way, with ${formatNumber(replaying)} still queued.`;
    return { ...about, tone: "warning", remedy, action: { label: "See the replay", href: "/replays" } };
  }
  const isFailing = ["failing", "circuit"].includes(conditionOf(endpoint, health));
  return {
    ...about,
    tone: "danger",
    remedy: `The retries ran out, but the events are still stored. ${isFailing ? "Mend the receiver, then replay them." : "Replay them."}`,
    action: { label: "See them", href: list },
    operatorAction: { label: "Replay", href: `${list}&replay=1` },
    dismissable: dead,
  };
}

function flowConcern(endpoint: Endpoint, health: EndpointHealth | undefined): Maybe {
  const { id: subjectId, backlog, consecutive_failures: failures } = endpoint;
  const name = endpointName(endpoint);
  const waiting = `${deliveries(backlog.size)} ${backlog.size === 1 ? "waits" : "wait"}`;
  const about = {
    subjectId,
    tone: "warning",
    action: { label: "Open endpoint", href: `/endpoints/${subjectId}` },
  } as const;
  const condition = health?.is_collecting === false ? "unverified" : conditionOf(endpoint, health);
  switch (condition) {
    case "unverified": {
      const remedy = `Nothing is ${health?.is_collecting ? "sent to" : "sent to it or queued for"} it until it answers a ping.`;
      return { ...about, kind: condition, title: `${name} is not verified`, remedy };
    }
    case "paused": {
      const remedy = `${waiting}. Resume it to send them.`;
      return (
        backlog.size > 0 && { ...about, kind: condition, tone: "neutral", title: `${name} is paused`, remedy }
      );
    }
    case "circuit": {
      const held = backlog.size > 0 ? waiting : "new deliveries will wait";
      const remedy = `${diagnosisOf(health)} Its circuit is open, so ${held} for its first success.`.trim();
      return { ...about, kind: condition, tone: "danger", title: `${name} is failing`, remedy };
    }
    case "failing": {
      const title = `${name} failed its last ${failures === 1 ? "attempt" : `${failures} attempts`}`;
      const outlook =
        backlog.size > 0 ? `${waiting}, and Postern keeps trying.` : "Once it is mended, verify it again.";
      return { ...about, kind: condition, title, remedy: `${diagnosisOf(health)} ${outlook}`.trim() };
    }
    case "mended": {
      const remedy =
        "It has passed a ping since its last failure. The first delivery that succeeds closes its circuit.";
      return { ...about, kind: condition, tone: "neutral", title: `${name} answers again`, remedy };
    }
    case "active": {
      const age = backlog.age_seconds ?? 0;
      return (
        age > BEHIND_AFTER_SECONDS && {
          ...about,
          kind: "behind",
          title: `${name} has ${deliveries(backlog.size)} waiting`,
          remedy: `The oldest is ${formatDuration(age * SECOND)} old. Postern keeps trying. Open one to see what holds it up.`,
          action: {
            label: "See what waits",
            href: `/deliveries?endpoint_id=${subjectId}&status=pending,failed`,
          },
        }
      );
    }
  }
}

/** `health` is missing for a moment after an endpoint is added. */
export function endpointConcerns(endpoint: Endpoint, health: EndpointHealth | undefined): Maybe[] {
  return [flowConcern(endpoint, health), health !== undefined && deadConcern(endpoint, health)];
}
