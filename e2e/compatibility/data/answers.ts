import { once } from "node:events";
import { WebSocket } from "ws";
import { readMetrics, type MetricSample } from "../metrics";
import type { Caller, Installation } from "./installation";

export interface Question {
  workspaceId: string;
  path: string;
  /** `json` may gain fields and `csv` columns. `bytes` are held to the last bit, as one character each. */
  heldAs: "json" | "csv" | "bytes";
}

export interface Answer extends Question {
  status: number;
  body: any;
}

/** What a release said about its own data. */
export interface Answers {
  api: Answer[];
  /** The stream's frames by workspace, after `since`. */
  streams: { workspaceId: string; since: number; frames: string[] }[];
  metrics: MetricSample[];
}

/** No recorded cell holds a comma or a quote. */
function rowsOf(csv: string) {
  const lines = csv.trimEnd().split(/\r?\n/);
  return lines.map((line) => ({ ...line.split(",") }));
}

export async function ask(owner: Caller, { workspaceId, path, heldAs }: Question): Promise<Answer> {
  const { status, bytes } = await owner.send("GET", path);
  const answer = { workspaceId, path, heldAs, status };
  if (status !== 200 || heldAs === "json") return { ...answer, body: JSON.parse(bytes.toString()) };
  return { ...answer, body: heldAs === "csv" ? rowsOf(bytes.toString()) : bytes.toString("latin1") };
}

export async function readStream(installation: Installation, owner: Caller, since: number) {
  const { last_seq: lastSeq } = await owner.get("/v1/inbox");
  const socket = new WebSocket(`${installation.url()}/v1/stream?since=${since}`, { headers: owner.headers });
  const frames: string[] = [];
  socket.on("message", (frame: Buffer) => {
    frames.push(frame.toString("latin1"));
    if (JSON.parse(frame.toString()).seq === lastSeq) socket.close();
  });
  await once(socket, "close");
  return frames;
}

/** The metrics that count what is stored, and not how the processes are doing. */
export async function readStoredMetrics(installation: Installation) {
  const { samples } = await readMetrics(installation);
  return samples.filter(({ name }) => /_(total|count|bucket|deliveries|open|active)$/.test(name));
}
