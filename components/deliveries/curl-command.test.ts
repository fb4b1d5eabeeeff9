import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Receiver, startReceiver } from "@/e2e/support/receiver";
import { curlCommand } from "./curl-command";

const AWKWARD = `it's "quoted" '' \\' $(echo no) \`echo no\` $HOME !! %s %d \\n; | & * ¿é 🙏`;

let receiver: Receiver;
beforeAll(async () => {
  receiver = await startReceiver();
});
afterAll(() => receiver.stop());

async function paste(shell: string, command: string) {
  const running = promisify(execFile)(shell, { env: { PATH: process.env.PATH } as any });
  running.child.stdin!.end(command);
  await running;
  return receiver.arrivals.at(-1)!;
}

test.each(["sh", "bash"])("%s sends quotes, expansions and line ends as they were", async (shell) => {
  const body = `\n${JSON.stringify({ text: AWKWARD }, null, "\t")}\r\n`;
  const request_headers = { "Content-Type": "application/json", "X-Note": `it's "$HOME"`, "X-Empty": "" };

  const arrival = await paste(
    shell,
    curlCommand({ url: `${receiver.url}?a[0]=1&b={c}`, request_headers }, body),
  );

  expect(arrival.text).toBe(body);
  expect(arrival.path).toBe("/hook?a[0]=1&b={c}");
  expect(arrival.headers).toMatchObject({ "x-note": `it's "$HOME"`, "x-empty": "" });
});

test.each(["sh", "bash"])("%s sends a transform's text with its control characters", async (shell) => {
  const body = `\ufeffa\x007\r\n\\c ${AWKWARD}`;
  const command = curlCommand({ url: receiver.url, request_headers: { "Content-Type": "text/csv" } }, body);

  expect(command).not.toMatch(/[\0\r]/);
  expect((await paste(shell, command)).text).toBe(body);
});

test("a body too large for one argument is sent whole", async () => {
  const body = JSON.stringify({ text: AWKWARD.repeat(5000) });

  const arrival = await paste("sh", curlCommand({ url: receiver.url, request_headers: {} }, body));

  expect(arrival.text === body).toBe(true);
});
