import { setTimeout as sleep } from "node:timers/promises";
import { report } from "@/bench/report";
import { compareRates } from "@/bench/rounds";
import { startPostern, using, type Postern, type Subject } from "@/bench/subjects";

const TURNS = { rounds: 7, events: 10_000 };
const KEYWORDS = ["stop", "start", "help", "hours", "price", "agent", "menu"];

/** They take every message and status, so each event is read and held against their filters. */
const RULES = [
  ...KEYWORDS.map((word) => ({
    event_types: ["message.inbound"],
    filter: { "data.message.text.body": { $regex: `^\\s*${word}\\b`, $options: "i" } },
  })),
  { event_types: ["message.inbound"], filter: { "data.message.type": { $in: ["image", "document"] } } },
  { event_types: ["message.status"], filter: { "data.status.status": "failed" } },
  { event_types: ["user.preferences_updated"], filter: { "data.user_preferences.value": "stop" } },
];

function withAutomations(postern: Postern, paths: string[], enabled: boolean): Subject {
  return {
    ...postern,
    prepare: () => Promise.all(paths.map((path) => postern.product.api("PATCH", path, { enabled }))),
    /** A follower that fell behind would otherwise make its rounds look cheap, and the other's dear. */
    async settle() {
      await postern.settle();
      const behind = "SELECT FROM cursors JOIN log_heads USING (workspace_id) WHERE seq < last_seq";
      while ((await postern.query(behind)).length > 0) await sleep(50);
    },
  };
}

export function automations(): Promise<void> {
  return using(startPostern(), async (postern) => {
    const paths: string[] = [];
    for (const [index, rule] of RULES.entries()) {
      const fields = { name: `Rule ${index + 1}`, ...rule, actions: [{ type: "alert" }] };
      const { status, body, text } = await postern.product.api("POST", "/v1/automations", fields);
      if (status !== 201) throw new Error(`An automation was refused: ${text}`);
      paths.push(`/v1/automations/${body.id}`);
    }
    const { shares } = await compareRates(
      withAutomations(postern, paths, false),
      withAutomations(postern, paths, true),
      TURNS,
    );
    report("With ten automations that match nothing, against none", shares, "", { must: 0.95, aim: 1 });
  });
}
