import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WABA_ID } from "@/e2e/support/meta-bodies";
import { startSmtpServer } from "@/e2e/support/smtp";
import type { Installation } from "../data/installation";
import type { Recording } from "../data/recording";
import { DAY, MINUTE } from "../data/shifted-clock";
import { LAST_DAY, liveFirstWeeks } from "./first-weeks";
import { liveLastDay } from "./last-day";
import { leaveLooseEnds, RESET_MAIL_TO } from "./loose-ends";
import { addPeopleAndKeys } from "./people";
import { FORGOTTEN, FORGOTTEN_WORDS, NUMBERS, REGULAR } from "./posts";
import { setStage } from "./stage";

/** Past every window of retention, so that a test which depends on the real date fails at once, not in a year. */
const BEGINNING = Date.parse("2024-03-04T09:00:00Z");
/** By then the killed processes' leases have run out. */
const DOWNTIME = 5 * MINUTE;

const inBase64 = (posts: (string | Buffer)[]) => posts.map((post) => Buffer.from(post).toString("base64"));

/** Uses an empty installation for five weeks by its own clock, through the API alone, and leaves it killed. */
export async function liveStory(installation: Installation): Promise<Recording> {
  await installation.setClock(BEGINNING);
  const stage = await setStage(installation);
  const { bakery, kiosk, app } = stage;
  await liveFirstWeeks(stage, BEGINNING);

  await stage.setClock(BEGINNING + LAST_DAY * DAY);
  const posts = await liveLastDay(stage);
  const people = await addPeopleAndKeys(stage);
  await stage.stop();
  const smtp = await startSmtpServer();
  const source = await leaveLooseEnds(stage, smtp).finally(smtp.stop);

  return {
    ...people,
    opensAt: stage.now() + DOWNTIME,
    receiverPort: stage.receiver.port,
    secretKey: readFileSync(join(stage.dataDir, "secret.key"), "utf8").trim(),
    workspaceIds: [bakery.id, kiosk.id],
    resetMailTo: RESET_MAIL_TO,
    source,
    meta: {
      appId: app.id,
      accessToken: app.accessToken,
      wabaId: WABA_ID,
      inboxNumberId: NUMBERS.inbox,
      directNumberId: NUMBERS.direct,
    },
    endpoints: [...bakery.endpoints, ...kiosk.endpoints],
    storedPosts: inBase64(posts.stored),
    contact: { waId: REGULAR.from, name: REGULAR.name },
    erased: { posts: inBase64(posts.erased), traces: [FORGOTTEN.from, FORGOTTEN.name, FORGOTTEN_WORDS] },
  };
}
