import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Context } from "@/lib/access/context";
import { MINUTE, SECOND } from "@/lib/base/clock";
import type { Page } from "@/lib/base/pages";
import { graphOf } from "@/lib/ingest/sources/graph-of-source";
import { textAt, type Loose } from "@/lib/log/messages/loose";
import { lastSeqOfTypes } from "@/lib/log/store/read";
import { findNumber, type SendingNumber } from "@/lib/inbox/find-number";
import { templateSchema, type Template } from "./schemas";

/** Meta allows few management calls an hour, so sends share one reading of an account's templates. */
const KEEP_MS = 5 * MINUTE;
/** The longest that a send waits for a reading. */
const WAIT_MS = 2 * SECOND;
const CHANGE_TYPES = ["template.status_updated", "template.components_updated"];

const listedSchema = templateSchema.extend({
  status: z.string().catch(""),
  category: z.string().nullable().catch(null),
  components: templateSchema.shape.components.catch([]),
});

interface Reading {
  templates: Promise<Template[]>;
  /** The last event that told of a changed template, when the reading began. */
  changeSeq: number;
}

/** The account's approved templates. A reading that failed is shared too, or each send would ask again. */
async function approvedTemplates(
  context: Context,
  { source, wabaId }: SendingNumber,
  { mayBeKept }: { mayBeKept: boolean },
): Promise<Template[]> {
  const readings = context.shared("readings of templates", () => new Map<string, Reading>());
  const key = `${source.id} ${wabaId}`;
  const changeSeq = await lastSeqOfTypes(context.db, context.workspaceId, CHANGE_TYPES);
  const kept = readings.get(key);
  if (mayBeKept && kept && kept.changeSeq >= changeSeq) return kept.templates;

  const templates = graphOf(context, source)
    .list([wabaId, "message_templates"], listedSchema, { fields: "name,language,status,category,components" })
    .then((listed) => listed.filter(({ status }) => status === "APPROVED"));
  readings.set(key, { templates, changeSeq });
  setTimeout(() => readings.get(key)?.templates === templates && readings.delete(key), KEEP_MS).unref();
  return templates;
}

/** The approved templates of a number's account, read from Meta each time. */
export async function listTemplates(context: Context, phoneNumberId: string): Promise<Page<Template>> {
  const number = await findNumber(context, phoneNumberId, "phone_number_id");
  const templates = await approvedTemplates(context, number, { mayBeKept: false });
  return { data: templates.toSorted((a, b) => a.name.localeCompare(b.name)), next_cursor: null };
}

/** The template that a request to Meta names, if it names one and that can be had in time. The send goes ahead without. */
export async function templateNamedIn(
  context: Context,
  number: SendingNumber,
  request: Loose,
): Promise<Pick<Template, "components"> | undefined> {
  const name = textAt(request, "template", "name");
  if (name === null) return undefined;
  const templates = await Promise.race([
    approvedTemplates(context, number, { mayBeKept: true }).catch(() => undefined),
    sleep(WAIT_MS, undefined, { ref: false }),
  ]);
  const language = textAt(request, "template", "language", "code");
  const template = templates?.find((each) => each.name === name && each.language === language);
  return template && { components: template.components };
}
