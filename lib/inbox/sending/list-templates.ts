import { z } from "zod";
import type { Context } from "@/lib/access/context";
import type { Page } from "@/lib/base/pages";
import { graphOf } from "@/lib/ingest/sources/graph-of-source";
import { findNumber } from "./find-number";
import { templateSchema, type Template } from "./schemas";

const listedSchema = templateSchema.extend({
  status: z.string().catch(""),
  category: z.string().nullable().catch(null),
  components: templateSchema.shape.components.catch([]),
});

/** The approved templates of a number's account, read from Meta each time. */
export async function listTemplates(context: Context, phoneNumberId: string): Promise<Page<Template>> {
  const { source, wabaId } = await findNumber(context, phoneNumberId, "phone_number_id");
  const templates = await graphOf(context, source).list([wabaId, "message_templates"], listedSchema, {
    fields: "name,language,status,category,components",
  });
  return {
    data: templates
      .filter(({ status }) => status === "APPROVED")
      .sort((a, b) => a.name.localeCompare(b.name)),
    next_cursor: null,
  };
}
