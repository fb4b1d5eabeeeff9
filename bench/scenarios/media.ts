import { createHash, randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { startBucket } from "@/e2e/support/bucket";
import { PHONE_NUMBER_ID } from "@/e2e/support/meta-bodies";
import { said } from "@/e2e/support/people-bodies";
import { peakMemory } from "../memory";
import { milliseconds, report } from "../report";
import { startPostern, using, type Postern } from "../subjects";

/** The usual number belongs to the source of the warm-up, which has no access token. */
const OWN_NUMBER = "300000000000099";
const FILES = 20;
const FILE_BYTES = 100_000_000;

async function archiveFiles({ product }: Postern, where: string): Promise<void> {
  const { api, graph } = product;
  const app = graph.addApp();
  const { body: source } = await api("POST", "/v1/sources", {
    name: "Files",
    app_secret: app.secret,
    access_token: app.accessToken,
  });
  await api("PATCH", "/v1/settings", { archive_media: true });
  const bytes = randomBytes(FILE_BYTES);
  const sha256 = createHash("sha256").update(bytes).digest("base64");

  const usual = await peakMemory(product, () => sleep(3000));
  let seconds = NaN;
  const peak = await peakMemory(product, async () => {
    const time = await milliseconds(async () => {
      for (let count = 0; count < FILES; count++) {
        const document = { id: graph.addMedia(bytes, "application/pdf"), sha256 };
        const body = said({ waId: "15559990000" }, { type: "document", document });
        await product.ingest(
          { id: source.id, secret: app.secret },
          body.replaceAll(PHONE_NUMBER_ID, OWN_NUMBER),
        );
      }
      for (let kept = 0; kept < FILES; await sleep(500)) {
        const { media } = (await api("GET", "/v1/settings")).body.storage;
        if (media.problem) throw new Error(media.problem);
        kept = media.kept;
      }
    });
    seconds = time / 1000;
  });
  report(`Twenty files of 100 MB into ${where}: kept in`, seconds, "s");
  report("The same: memory above its usual level", peak - usual, "MB", { must: 100, aim: 50 });
}

export async function media(): Promise<void> {
  await using(startPostern(), (postern) => archiveFiles(postern, "the data folder"));
  await using(startBucket(), ({ env }) =>
    using(startPostern(env), (postern) => archiveFiles(postern, "a bucket")),
  );
}
