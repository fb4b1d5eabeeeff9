import { cpus, totalmem } from "node:os";
import { clients, manyClients } from "@/bench/scenarios/clients";
import { missed } from "./report";
import { against } from "./scenarios/against";
import { automations } from "./scenarios/automations";
import { choosing, priority } from "./scenarios/choosing";
import { fanOut, isolation } from "./scenarios/endpoints";
import { heavy } from "./scenarios/heavy";
import { limits } from "./scenarios/limits";
import { media } from "./scenarios/media";
import { scale } from "./scenarios/scale";
import { throughput } from "./scenarios/throughput";
import { upgrade } from "./scenarios/upgrade";
import { variants } from "./scenarios/variants";

const SCENARIOS = new Map(
  Object.entries({
    throughput,
    isolation,
    "fan-out": fanOut,
    variants,
    choosing,
    priority,
    automations,
    clients,
    "many-clients": manyClients,
    limits,
    scale,
    heavy,
    media,
    upgrade,
    against,
  }),
);

const names = process.argv.length > 2 ? process.argv.slice(2) : [...SCENARIOS.keys()];
if (!names.every((name) => SCENARIOS.has(name))) {
  console.error(`Usage: npm run bench [-- <scenarios>]\nScenarios: ${[...SCENARIOS.keys()].join(", ")}`);
  process.exit(2);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, ${memory}, Node ${process.versions.node}`);
for (const name of names) {
  console.log(`\n${name}`);
  await SCENARIOS.get(name)?.();
}
if (missed.length > 0) console.error(`\nMissed: ${missed.join("; ")}.`);
process.exit(missed.length > 0 ? 1 : 0);
