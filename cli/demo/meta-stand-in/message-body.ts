import { z } from "zod";
import { GraphRefusal } from "./state";

const text = (max: number): z.ZodString => z.string().min(1).max(max);
const digits = z.union([z.int().min(0), z.string().regex(/^\d+$/)]);
const degrees = (max: number): z.ZodType =>
  z.union([z.number(), z.string().trim().min(1).transform(Number)]).pipe(z.number().min(-max).max(max));
/** Meta reads these names in either case. */
const lowerCase = z.string().toLowerCase();

function media(more: z.ZodRawShape = {}): z.ZodType {
  return z
    .strictObject({ id: digits.optional(), link: z.url({ protocol: /^https?$/ }).optional(), ...more })
    .refine(({ id, link }) => (id === undefined) !== (link === undefined), "Give either id or link");
}

const caption = text(1024).optional();
const filename = z.string().optional();
const coordinates = { latitude: degrees(90), longitude: degrees(180) };

/** An object whose `type` names the member that holds its value. */
function tagged(values: Record<string, z.ZodType>, more: z.ZodRawShape = {}): z.ZodType<Tagged> {
  const kinds = Object.entries(values).map(([type, value]) =>
    z.strictObject({ ...more, type: z.literal(type), [type]: value }),
  );
  const anyKind: z.ZodType = z.discriminatedUnion("type", kinds as [(typeof kinds)[number]]);
  return z.looseObject({ type: lowerCase }).pipe(anyKind as z.ZodType<Tagged, Tagged>);
}

export interface Tagged {
  type: string;
  [member: string]: unknown;
}

const parameterSchema = tagged(
  {
    text: z.union([z.string(), z.number()]),
    currency: z.strictObject({
      fallback_value: z.string(),
      code: z.string().length(3),
      amount_1000: z.int(),
    }),
    date_time: z.looseObject({ fallback_value: z.string() }),
    image: media(),
    video: media(),
    document: media({ filename }),
    location: z.strictObject({ ...coordinates, name: text(1000), address: text(1000) }),
    limited_time_offer: z.strictObject({ expiration_time_ms: digits }),
    coupon_code: text(20),
    payload: z.string().min(1),
    action: z.looseObject({}),
  },
  { parameter_name: z.string().optional() },
);

const cardComponentSchema = z.strictObject({
  type: lowerCase.pipe(z.enum(["header", "body", "button", "limited_time_offer", "carousel"])),
  sub_type: lowerCase.optional(),
  index: digits.transform(Number).optional(),
  parameters: z.array(parameterSchema).default([]),
});

const componentSchema = cardComponentSchema.extend({
  cards: z
    .array(z.strictObject({ card_index: digits.transform(Number), components: z.array(cardComponentSchema) }))
    .optional(),
});

const templateSchema = z.strictObject({
  name: text(512),
  language: z.strictObject({ code: z.string(), policy: z.literal("deterministic").optional() }),
  components: z.array(componentSchema).default([]),
});

const row = z.strictObject({ id: text(200), title: text(24), description: z.string().max(72).optional() });

/** The other kinds of interactive message are checked only as far as all are alike. */
const ACTIONS: Record<string, z.ZodType> = {
  button: z.strictObject({
    buttons: z
      .array(tagged({ reply: z.strictObject({ id: text(256), title: text(20) }) }))
      .min(1)
      .max(3),
  }),
  list: z.strictObject({
    button: text(20),
    sections: z
      .array(z.strictObject({ title: text(24).optional(), rows: z.array(row).min(1) }))
      .min(1)
      .refine((sections) => sections.flatMap(({ rows }) => rows).length <= 10, "At most 10 rows"),
  }),
  cta_url: z.strictObject({
    name: z.literal("cta_url"),
    parameters: z.strictObject({ display_text: text(20), url: z.url() }),
  }),
};

const interactiveSchema = z
  .strictObject({
    type: lowerCase,
    header: tagged({
      text: text(60),
      image: media(),
      video: media(),
      document: media({ filename }),
    }).optional(),
    body: z.strictObject({ text: text(4096) }).optional(),
    footer: z.strictObject({ text: text(60) }).optional(),
    action: z.looseObject({}),
  })
  .refine(({ type, body }) => body || type === "product", "The body is required")
  .refine(({ type, body }) => type === "list" || (body?.text.length ?? 0) <= 1024, "The body is too long")
  .refine(
    ({ type, action }) => ACTIONS[type]?.safeParse(action).success ?? true,
    "The action does not fit the type",
  );

const CONTENTS = {
  text: z.strictObject({ body: text(4096), preview_url: z.boolean().optional() }),
  image: media({ caption }),
  video: media({ caption }),
  document: media({ caption, filename }),
  audio: media({ voice: z.boolean().optional() }),
  sticker: media(),
  location: z.strictObject({ ...coordinates, name: z.string().optional(), address: z.string().optional() }),
  contacts: z.array(z.looseObject({ name: z.looseObject({ formatted_name: z.string().min(1) }) })).min(1),
  reaction: z.strictObject({ message_id: z.string().min(1), emoji: z.string() }),
  interactive: interactiveSchema,
  template: templateSchema,
};

const envelopeSchema = z.looseObject({
  messaging_product: z.literal("whatsapp"),
  recipient_type: z.enum(["individual", "group"]).default("individual"),
  to: z.union([z.string().min(1), z.int().transform(String)]).optional(),
  recipient: z.string().optional(),
  type: lowerCase.default("text").pipe(z.enum(Object.keys(CONTENTS) as (keyof typeof CONTENTS)[])),
  context: z.strictObject({ message_id: z.string().min(1) }).optional(),
  biz_opaque_callback_data: z.string().max(512).optional(),
});

export type SentTemplate = z.output<typeof templateSchema>;
export type SentComponent = z.output<typeof componentSchema>;
export type MessageBody = z.output<typeof envelopeSchema> & { template: SentTemplate | undefined };

export function parse<Value>(schema: z.ZodType<Value>, value: unknown, ...within: string[]): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) => `${[...within, ...path].join(".")}: ${message}`,
  );
  throw GraphRefusal.of(100, problems.join(". "));
}

/** Holds a message to the shapes and limits in Meta's reference. The codes are Meta's, and the details are not. */
export function readMessageBody(body: unknown): MessageBody {
  const message = parse(envelopeSchema, body);
  const content = parse<unknown>(CONTENTS[message.type], message[message.type], message.type);
  return { ...message, template: message.type === "template" ? (content as SentTemplate) : undefined };
}
