export interface EventTypeInfo {
  name: string;
  /** The part before the dot, so that `{family}.*` subscribes to it. */
  family: string;
  /** A heading for a grouped list. */
  group: string;
  description: string;
  /** The webhook field at Meta that it comes from. */
  field: string | null;
  /** Whether Postern is its origin, rather than Meta. */
  isRaised: boolean;
}

export interface MetaField {
  name: string;
  /** Whether most businesses need it. The others belong to features that few accounts have. */
  recommended: boolean;
}

type Row = [name: string, field: string | null, description: string];

const RAISED_GROUP = "Raised by Postern";

const GROUPS: Record<string, Row[]> = {
  Messages: [
    ["message.inbound", "messages", "Someone sent you a message, reaction, edit or reply."],
    ["message.status", "messages", "A message of yours was sent, delivered, read or played, or it failed."],
    ["message.error", "messages", "Meta reported an error that names no message."],
    ["message.echo", "smb_message_echoes", "Your business sent a message from the WhatsApp Business app."],
  ],
  Templates: [
    [
      "template.status_updated",
      "message_template_status_update",
      "A template was approved, rejected or paused.",
    ],
    ["template.quality_updated", "message_template_quality_update", "A template's quality score changed."],
    ["template.components_updated", "message_template_components_update", "A template was edited."],
    ["template.category_updated", "template_category_update", "A template's category changed, or soon will."],
    [
      "template.category_detected",
      "template_correct_category_detection",
      "Meta thinks a template is in the wrong category.",
    ],
  ],
  "Phone numbers": [
    [
      "number.quality_updated",
      "phone_number_quality_update",
      "A number's quality or messaging limit changed.",
    ],
    ["number.name_updated", "phone_number_name_update", "Meta decided on a number's display name."],
    ["number.username_updated", "business_username_updates", "A number's username changed status."],
    ["number.security_updated", "security", "A number's two-step verification changed."],
  ],
  Account: [
    [
      "account.updated",
      "account_update",
      "The account was verified, restricted, banned or otherwise changed.",
    ],
    ["account.review_updated", "account_review_update", "Meta finished a review of the account."],
    ["account.alert", "account_alerts", "Meta raised an alert about the account or a number."],
    ["account.capability_updated", "business_capability_update", "The account's limits changed."],
    ["account.settings_updated", "account_settings_update", "A number's calling settings changed."],
    ["partner.solution_updated", "partner_solutions", "A solution shared with a partner changed status."],
    ["payment.configuration_updated", "payment_configuration_update", "A payment configuration changed."],
  ],
  People: [
    ["user.preferences_updated", "user_preferences", "Someone stopped or resumed marketing messages."],
    ["user.id_updated", "user_id_update", "Someone's business-scoped id changed."],
  ],
  Groups: [
    ["group.lifecycle_updated", "group_lifecycle_update", "A group was created or deleted."],
    [
      "group.participants_updated",
      "group_participants_update",
      "Someone joined, left or asked to join a group.",
    ],
    ["group.settings_updated", "group_settings_update", "A group's subject, description or picture changed."],
    ["group.status_updated", "group_status_update", "A group was suspended or restored."],
  ],
  Calls: [["call.updated", "calls", "A call rang, connected, was refused or ended."]],
  "Business app sync": [
    ["history.synced", "history", "A part of the chat history came from the WhatsApp Business app."],
    ["address_book.synced", "smb_app_state_sync", "The WhatsApp Business app's contacts changed."],
  ],
  Automation: [
    ["flow.updated", "flows", "A Flow changed status or has a health problem."],
    [
      "automation.detected",
      "automatic_events",
      "Meta detected a lead or purchase in a chat that began with an ad.",
    ],
    ["handover.updated", "messaging_handovers", "Control of a chat passed to another app."],
    ["standby.received", "standby", "A copy of activity in a chat that another app controls."],
  ],
  [RAISED_GROUP]: [
    ["message.outbound", null, "Meta accepted a message that was sent through Postern."],
    ["contact.created", null, "One of your numbers saw a person for the first time."],
    ["contact.updated", null, "A person's name or ids changed, or two contacts proved to be one."],
    ["contact.erased", null, "A person was erased. It holds only the contact's id."],
    ["conversation.created", null, "One of your numbers began a chat with a person or group."],
    ["conversation.updated", null, "A conversation was resolved, reopened, merged or renamed."],
    ["conversation.window_expiring", null, "The 24-hour window for replies shuts in an hour."],
    ["connection.updated", null, "A number's mode or route changed."],
    ["automation.completed", null, "An automation ran, and none of its actions failed."],
    ["automation.failed", null, "An automation ran, and one of its actions failed."],
    ["usage.daily", null, "A number's message counts for the UTC day that has ended."],
  ],
  "Everything else": [
    ["meta.messages", "messages", "Something in the messages field that is not a message, status or error."],
    ["meta.unparsed", null, "A signed body, or a part of one, that is not in Meta's shape. Kept as base64."],
  ],
};

const RECOMMENDED_FIELDS = new Set([
  "messages",
  "message_template_status_update",
  "message_template_quality_update",
  "template_category_update",
  "phone_number_quality_update",
  "phone_number_name_update",
  "security",
  "account_update",
  "account_review_update",
  "account_alerts",
  "business_capability_update",
  "user_preferences",
  "user_id_update",
]);

/** Every named type. A field of Meta's that is not here arrives as `meta.{field}`. */
export const EVENT_TYPES: readonly EventTypeInfo[] = Object.entries(GROUPS).flatMap(([group, rows]) =>
  rows.map(([name, field, description]) => ({
    name,
    family: name.slice(0, name.indexOf(".")),
    group,
    description,
    field,
    isRaised: group === RAISED_GROUP,
  })),
);

/** The webhook fields to subscribe to in Meta's app dashboard. */
export const META_FIELDS: readonly MetaField[] = [
  ...new Set(EVENT_TYPES.flatMap(({ field }) => field ?? [])),
].map((name) => ({ name, recommended: RECOMMENDED_FIELDS.has(name) }));
