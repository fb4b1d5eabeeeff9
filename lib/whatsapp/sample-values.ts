// Everything here is made up. The phone numbers are in the 555-01xx range that is reserved for fiction.
export const SAMPLE_WABA_ID = "100000000000001";
const BUSINESS = { display_phone_number: "12025550100", phone_number_id: "100000000000002" };
const CUSTOMER = { wa_id: "12025550142", user_id: "US.10000000000000000042" };
const GROUP_ID = "120363000000000001@g.us";

interface SampleSeed {
  seconds: number;
  serial: number;
  token: string;
}

/** A change's value by event type. Each holds `serial` or `token`, so that no two samples are duplicates. */
export function sampleValues(seed: SampleSeed): Record<string, object> {
  return { ...conversationValues(seed), ...accountValues(seed) };
}

function conversationValues({ seconds, serial, token }: SampleSeed): Record<string, object> {
  const timestamp = String(seconds);
  const id = `wamid.SAMPLE${token}`;
  const number = { messaging_product: "whatsapp", metadata: BUSINESS };
  const contacts = [{ profile: { name: "Sample Customer" }, ...CUSTOMER }];
  const text = (body: string): object => ({ id, timestamp, type: "text", text: { body } });
  const question = {
    from: CUSTOMER.wa_id,
    from_user_id: CUSTOMER.user_id,
    ...text("Is my order on its way?"),
  };
  const group = (type: string, details: object): object => ({
    ...number,
    groups: [{ timestamp, group_id: GROUP_ID, type, request_id: token, ...details }],
  });

  return {
    "message.inbound": { ...number, contacts, messages: [question] },
    "message.status": {
      ...number,
      contacts,
      statuses: [
        {
          id,
          status: "delivered",
          timestamp,
          recipient_id: CUSTOMER.wa_id,
          recipient_user_id: CUSTOMER.user_id,
          pricing: { billable: true, pricing_model: "PMP", type: "regular", category: "utility" },
        },
      ],
    },
    "message.error": {
      ...number,
      errors: [
        { code: 131000, title: "Something went wrong", error_data: { details: `Sample error ${serial}` } },
      ],
    },
    "message.echo": {
      ...number,
      message_echoes: [
        { from: BUSINESS.display_phone_number, to: CUSTOMER.wa_id, ...text("It left this morning.") },
      ],
    },
    "meta.messages": {
      ...number,
      user_actions: [
        {
          action_type: "marketing_messages_link_click",
          timestamp,
          marketing_messages_link_click_data: { click_id: token },
        },
      ],
    },
    "user.preferences_updated": {
      ...number,
      contacts,
      user_preferences: [
        {
          ...CUSTOMER,
          detail: `Sample request ${serial}`,
          category: "marketing_messages",
          value: "stop",
          timestamp: seconds,
        },
      ],
    },
    "user.id_updated": {
      ...number,
      contacts,
      user_id_update: [
        {
          wa_id: CUSTOMER.wa_id,
          user_id: { previous: `US.10000${serial}`, current: CUSTOMER.user_id },
          timestamp,
        },
      ],
    },
    "group.lifecycle_updated": group("group_create", { subject: "Sample group" }),
    "group.participants_updated": group("group_participants_add", {
      reason: "invite_link",
      added_participants: [CUSTOMER],
    }),
    "group.settings_updated": group("group_settings_update", {
      group_subject: { text: "Renamed sample group", update_successful: true },
    }),
    "group.status_updated": group("group_suspend", {}),
    "call.updated": {
      ...number,
      contacts,
      calls: [
        {
          id: `wacid.SAMPLE${token}`,
          from: CUSTOMER.wa_id,
          to: BUSINESS.display_phone_number,
          event: "terminate",
          direction: "USER_INITIATED",
          status: "COMPLETED",
          timestamp,
          duration: 95,
        },
      ],
    },
    "history.synced": {
      ...number,
      history: [
        {
          metadata: { phase: 0, chunk_order: 1, progress: 100 },
          threads: [{ id: CUSTOMER.wa_id, messages: [question] }],
        },
      ],
    },
    "address_book.synced": {
      ...number,
      state_sync: [
        {
          type: "contact",
          action: "add",
          contact: { full_name: `Sample Customer ${serial}`, phone_number: CUSTOMER.wa_id },
          metadata: { timestamp },
        },
      ],
    },
    "automation.detected": {
      ...number,
      automatic_events: [{ id, event_name: "LeadSubmitted", timestamp: seconds, ctwa_clid: token }],
    },
    "handover.updated": {
      messaging_product: "whatsapp",
      recipient: BUSINESS,
      sender: { phone_number: CUSTOMER.wa_id },
      timestamp,
      control_passed: { metadata: `Sample handover ${serial}` },
    },
    "standby.received": { ...number, standby: { contacts, messages: [question] } },
  };
}

function accountValues({ seconds, serial }: SampleSeed): Record<string, object> {
  const template = {
    message_template_id: serial,
    message_template_name: "sample_order_update",
    message_template_language: "en_US",
  };
  const { display_phone_number, phone_number_id } = BUSINESS;
  // Meta sends no id of any kind in some values, so those samples have a key of their own.
  const sample_id = String(serial);

  return {
    "template.status_updated": { event: "APPROVED", ...template, reason: "NONE" },
    "template.quality_updated": { previous_quality_score: "GREEN", new_quality_score: "YELLOW", ...template },
    "template.components_updated": { ...template, message_template_element: "Order {{1}} is on its way." },
    "template.category_updated": { ...template, previous_category: "UTILITY", new_category: "MARKETING" },
    "template.category_detected": { ...template, category: "UTILITY", correct_category: "MARKETING" },
    "number.quality_updated": {
      display_phone_number,
      event: "UPGRADE",
      current_limit: "TIER_10K",
      sample_id,
    },
    "number.name_updated": {
      display_phone_number,
      decision: "APPROVED",
      requested_verified_name: "Sample Shop",
      rejection_reason: null,
      sample_id,
    },
    "number.username_updated": { display_phone_number, username: `sample_${serial}`, status: "approved" },
    "number.security_updated": { display_phone_number, event: "PIN_CHANGED", requester: String(serial) },
    "account.updated": {
      event: "PARTNER_ADDED",
      waba_info: { waba_id: SAMPLE_WABA_ID, owner_business_id: String(serial) },
    },
    "account.review_updated": { decision: "APPROVED", sample_id },
    "account.alert": {
      entity_type: "BUSINESS",
      entity_id: String(serial),
      alert_info: {
        alert_severity: "WARNING",
        alert_status: "ACTIVE",
        alert_type: "INCREASED_CAPABILITIES_ELIGIBILITY_DEFERRED",
        alert_description: "A made-up alert: the messaging limit cannot be raised yet.",
      },
    },
    "account.capability_updated": {
      max_daily_conversation_per_phone: 10000,
      max_phone_numbers_per_waba: 20,
      sample_id,
    },
    "account.settings_updated": {
      type: "phone_number_settings",
      phone_number_settings: { phone_number_id, calling: { status: "ENABLED" } },
      sample_id,
    },
    "partner.solution_updated": {
      event: "SOLUTION_CREATED",
      solution_id: String(serial),
      solution_status: "INITIATED",
    },
    "payment.configuration_updated": {
      configuration_name: "sample-checkout",
      provider_name: "sample",
      provider_mid: String(serial),
      status: "Active",
      updated_timestamp: seconds,
    },
    "flow.updated": {
      event: "FLOW_STATUS_CHANGE",
      flow_id: String(serial),
      old_status: "DRAFT",
      new_status: "PUBLISHED",
    },
  };
}
