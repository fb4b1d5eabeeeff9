import { randomBytes } from "node:crypto";
import type { AddressInfo } from "node:net";
import type { IngestTarget } from "@/cli/send/send-file";
import { createSink, type SinkOptions } from "@/cli/sink/create-sink";
import { StartupError } from "@/lib/core/errors";
import { listen } from "@/lib/infra/listen";
import { flakyAnswer } from "./flaky-answer";

/** Adds a source and two endpoints through the public API, and runs their receivers until the process ends. */
export async function setUpDemo(baseUrl: string, apiKey: string): Promise<IngestTarget> {
  async function create<Created>(path: string, body: object): Promise<Created> {
    const response = await fetch(baseUrl + path, {
      method: "POST",
      headers: { Authorization: `Bearer ${apiKey}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new StartupError(`The demo could not be set up: ${await response.text()}`);
    return (await response.json()) as Created;
  }

  async function addEndpoint(
    path: string,
    description: string,
    answerTo: SinkOptions["answerTo"],
  ): Promise<void> {
    const secrets: string[] = [];
    const receiver = createSink({ secrets, answerTo });
    await listen(receiver, { host: "127.0.0.1", port: 0 });
    const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}${path}`;
    secrets.push((await create<{ secret: string }>("/v1/webhooks", { url, description })).secret);
  }

  const started = Date.now();
  await addEndpoint("/healthy", "A healthy receiver", () => 200);
  await addEndpoint("/flaky", "A flaky receiver", ({ seq }) =>
    flakyAnswer(Number(seq), Date.now() - started),
  );

  const secret = randomBytes(16).toString("hex");
  const source = await create<{ ingest_url: string }>("/v1/sources", {
    name: "Made-up shop",
    app_secret: secret,
  });
  return { url: source.ingest_url, secret };
}
