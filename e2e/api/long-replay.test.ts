import { expect, onTestFinished, test } from "vitest";
import { posternResult } from "@/e2e/support/command";
import { changeBody, templateUpdate } from "@/e2e/support/meta-bodies";
import { startProduct } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";
import { skipSeqs } from "@/e2e/support/skip-seqs";

test("replay says when its count is not whole, and goes on through parts that queue nothing", async () => {
  const product = await startProduct();
  onTestFinished(() => product.stop());
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const source = await product.addSource();
  const { id } = (
    await product.api("POST", "/v1/webhooks", { url: receiver.url, event_types: ["template.*"] })
  ).body;
  await product.ingest(source, changeBody("account_update", { event: "VERIFIED_ACCOUNT" }));
  await skipSeqs(product.databaseUrl, id, 250_000);
  await product.ingest(source, templateUpdate());
  const replay = (...args: string[]) => posternResult(["replay", id, ...args], { env: product.env });

  expect((await replay("--dry-run")).stdout).toMatch(/^No event matches so far, but later ones may\./);
  const sent = await replay();
  expect(sent).toMatchObject({ exitCode: 0, stdout: "Delivered 1 of 1 event.\n" });
  expect(sent.stderr).toContain("Queued 0 events before seq 100001. A worker is looking further.\n");

  expect(await replay("--to-seq", "240000")).toMatchObject({
    exitCode: 0,
    stdout: "Queued 0 events.\n",
  });
});
