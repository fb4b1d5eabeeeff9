import { expect, onTestFinished, test } from "vitest";
import { filesUnder, withFile } from "../support/archive";
import { startBucket } from "../support/bucket";
import { posternResult, temporaryFolder } from "../support/command";
import { said } from "../support/people-bodies";
import { startProduct } from "../support/product";

test("the worker keeps a file in the bucket, and the web process serves and erases it", async () => {
  const bucket = await startBucket();
  onTestFinished(bucket.stop);
  const product = await startProduct({ env: bucket.env });
  onTestFinished(async () => void (await product.stop()));
  const { api, graph } = product;
  const { secret, accessToken } = graph.addApp();
  const { body: source } = await api("POST", "/v1/sources", {
    name: "Shop",
    app_secret: secret,
    access_token: accessToken,
  });
  await api("PATCH", "/v1/settings", { archive_media: true });
  const { id, members } = withFile(graph, Buffer.from("a marker in a film"));
  await product.ingest({ id: source.id, secret }, said({ waId: "12025550142" }, members));
  const message = async () => (await api("GET", "/v1/messages")).body.data[0];
  await expect.poll(message).toMatchObject({ archived_files: [{ state: "kept" }] });

  graph.media.delete(id);
  const headers = { authorization: `Bearer ${product.apiKey}`, range: "bytes=2-7" };
  const part = await fetch(`${product.url}/v1/media/${id}`, { headers });
  expect([part.status, await part.text()]).toEqual([206, "marker"]);
  const { json } = await posternResult(["doctor", "--json"], { env: product.env });
  expect(json.checks).toContainEqual(expect.objectContaining({ name: "media", status: "ok" }));

  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const backup = await posternResult(["backup", folder.path, "--with-media"], { env: product.env });
  expect(backup.stdout).toContain("The backup holds the 1 archived media file.");

  expect((await bucket.objects()).size).toBe(1);
  await api("DELETE", `/v1/contacts/${(await message()).contact_id}`);
  expect((await bucket.objects()).size).toBe(0);
  expect([...filesUnder(product.dataDir).values()].join()).not.toContain("marker");
});
