import ipaddr from "ipaddr.js";
import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "@/e2e/support/receiver";
import { Outbound } from "./outbound";

const LOOPBACK = [{ address: "127.0.0.1", family: 4 }];

test("connections to one name share the look-up in flight, and its outcome is not kept", async () => {
  const receiver = await startReceiver();
  const asked = [];
  let giveUp;
  const hanging = new Promise<never>((_, reject) => (giveUp = reject));
  const outbound = new Outbound([ipaddr.parseCIDR("127.0.0.1/32")], async (name) =>
    asked.push(name) === 1 ? hanging : LOOPBACK,
  );
  onTestFinished(() => outbound.close().then(receiver.stop));
  const post = (name) =>
    outbound.post({
      url: new URL(`http://${name}:${receiver.port}/`),
      headers: {},
      body: [Buffer.from("{}")],
      timeoutMs: 30_000,
    });

  const stuck = Array.from({ length: 20 }, () => post("slow.test"));
  expect(await post("well.test")).toMatchObject({ httpStatus: 200 });
  expect(asked).toEqual(["slow.test", "well.test"]);

  giveUp(Object.assign(new Error("No answer"), { code: "EAI_AGAIN" }));
  expect((await Promise.all(stuck)).map(({ error }) => error)).toEqual(Array(20).fill("dns"));
  expect(await post("slow.test")).toMatchObject({ httpStatus: 200 });
});
