import type {
  Contact,
  JsonObject,
  Message,
  MetaError,
  NumberData,
  Status,
  TemplateData,
} from "./meta-objects.js";

type Update<Name extends string> = Record<Name | "previous_attributes", JsonObject>;

interface AutomationRun {
  id: string;
  automation_id: string;
  automation_name: string;
  /** The event that it ran on. */
  event_id: string;
  event_type: string;
  conversation_id: string | null;
  actions: JsonObject[];
}

/** The `data` of each named type of event. */
export interface EventData {
  "message.inbound": NumberData & { contacts: Contact[]; message: Message };
  "message.status": NumberData & { contacts?: Contact[]; status: Status };
  "message.error": NumberData & { error: MetaError };
  "message.echo": NumberData & { contacts?: Contact[]; message: Message };
  "template.status_updated": TemplateData & { event: string; reason?: string | null };
  "template.quality_updated": TemplateData & { previous_quality_score: string; new_quality_score: string };
  "template.components_updated": TemplateData;
  "template.category_updated": TemplateData;
  "template.category_detected": TemplateData;
  "number.quality_updated": JsonObject;
  "number.name_updated": JsonObject;
  "number.username_updated": JsonObject;
  "number.security_updated": JsonObject;
  "account.updated": JsonObject;
  "account.review_updated": JsonObject;
  "account.alert": JsonObject;
  "account.capability_updated": JsonObject;
  "account.settings_updated": JsonObject;
  "partner.solution_updated": JsonObject;
  "payment.configuration_updated": JsonObject;
  "user.preferences_updated": JsonObject;
  "user.id_updated": JsonObject;
  "group.lifecycle_updated": JsonObject;
  "group.participants_updated": JsonObject;
  "group.settings_updated": JsonObject;
  "group.status_updated": JsonObject;
  "call.updated": JsonObject;
  "history.synced": JsonObject;
  "address_book.synced": JsonObject;
  "flow.updated": JsonObject;
  "automation.detected": JsonObject;
  "handover.updated": JsonObject;
  "standby.received": JsonObject;
  "message.outbound": {
    request: JsonObject;
    response: JsonObject;
    template?: JsonObject;
    automation?: JsonObject;
    from_console?: true;
  };
  "contact.created": { contact: JsonObject };
  "contact.updated": Update<"contact">;
  "contact.erased": { contact: { id: string; merged_ids: string[] } };
  "conversation.created": { conversation: JsonObject };
  "conversation.updated": Update<"conversation">;
  "conversation.window_expiring": { conversation: JsonObject };
  "connection.updated": Update<"connection">;
  "automation.completed": AutomationRun;
  "automation.failed": AutomationRun;
  "usage.daily": { date: string; phone_number_id: string; messages: Record<string, number> };
  "meta.messages": JsonObject;
  "meta.unparsed": { body_base64: string };
}

export interface Envelope<Type extends string, Data> {
  id: string;
  type: Type;
  api_version: string;
  created_at: string;
  /** Counts 1, 2, 3 in a workspace, with no gaps. Events arrive in no promised order. */
  seq: number;
  phone_number_id: string | null;
  waba_id: string | null;
  wamid: string | null;
  wa_id: string | null;
  user_id: string | null;
  group_id: string | null;
  /** The same on every copy of one fact. Store events under it. */
  dedupe_key: string;
  /** Present on made-up events. */
  test?: true;
  data: Data;
  /** Meta's whole POST, which may hold other events too. Null if Postern raised the event. */
  raw?: JsonObject | null;
}

export type EventType = keyof EventData;

/** One type of event, such as `EventOf<"message.inbound">`. */
export type EventOf<Type extends EventType> = { [Each in Type]: Envelope<Each, EventData[Each]> }[Type];

/** Comparing `type` narrows `data`. A field that Postern has no name for arrives as `meta.{field}`. */
export type PosternEvent = EventOf<EventType> | Envelope<`meta.${string}`, JsonObject>;

/** Sent when an endpoint is created or verified. Answer with `challenge` as the body. */
export interface VerifyPing {
  type: "webhook.verify";
  challenge: string;
  endpoint_id: string;
  created_at: string;
}
