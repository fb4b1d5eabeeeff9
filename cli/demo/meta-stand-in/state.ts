export interface Callback {
  url: string;
  verifyToken: string;
}

export interface StandInApp {
  id: string;
  secret: string;
  accessToken: string;
  tokenExpired: boolean;
  callback?: Callback;
}

export interface TemplateButton {
  type: string;
  text?: string;
  url?: string;
  phone_number?: string;
}

export interface TemplateComponent {
  type: string;
  format?: string;
  text?: string;
  buttons?: TemplateButton[];
  limited_time_offer?: { text: string; has_expiration: boolean };
  cards?: { components: TemplateComponent[] }[];
}

export interface StandInTemplate {
  name: string;
  language: string;
  status: string;
  category?: string;
  parameter_format?: string;
  components: TemplateComponent[];
}

export interface StandInAccount {
  id: string;
  /** The subscribed apps by id, each with the callback that overrides its own for this account. */
  subscriptions: Map<string, Callback | undefined>;
  templates: StandInTemplate[];
}

export interface StandInNumber {
  id: string;
  account: StandInAccount;
  displayNumber: string;
  name: string;
  /** By app id, the callback that overrides the account's and the app's for this number. */
  overrides: Map<string, Callback>;
  /** When each person or group last wrote or called, in milliseconds. */
  lastHeardAt: Map<string, number>;
  /** The messages that people have sent it, by wamid. */
  received: Map<string, { at: number; isRead: boolean }>;
}

interface OverrideFields {
  override_callback_uri?: unknown;
  verify_token?: unknown;
}

/** A call's JSON. */
export interface CallBody extends OverrideFields {
  webhook_configuration?: OverrideFields;
  [member: string]: unknown;
}

export interface Addressee {
  kind: "wa_id" | "user_id" | "group";
  id: string;
}

export interface SentMessage {
  phoneNumberId: string;
  wamid: string;
  body: CallBody;
  addressee: Addressee;
  /** Each was answered with 200. One that is `lost` had a user id in `to`, and gets no status at all. */
  fate: "deliverable" | "window_shut" | "lost";
}

/** Everything that the stand-in for Meta knows. */
export interface GraphState {
  url: string;
  apps: StandInApp[];
  accounts: Map<string, StandInAccount>;
  numbers: Map<string, StandInNumber>;
  media: Map<string, { bytes: Buffer; mimeType: string }>;
  sent: SentMessage[];
  onSend?(message: SentMessage): void;
}

export interface GraphCall {
  method: string;
  /** Without the version, such as `/1065/messages`. */
  path: string;
  query: URLSearchParams;
  accessToken: string | undefined;
  body: CallBody | undefined;
}

const SEND_REFUSALS = {
  100: "Invalid parameter",
  131008: "Required parameter is missing",
  131009: "Parameter value is not valid",
  131021: "Recipient cannot be sender",
  131062: "Business-scoped user id recipients are not supported for this message",
  132000: "Number of parameters does not match the expected number of params",
  132001: "Template name does not exist in the translation",
  132005: "Translated text too long",
  132012: "Parameter format does not match format in the created template",
  132015: "Template is paused",
  132016: "Template is disabled",
  132018: "There is an issue with the parameters in your template",
};

export class GraphRefusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly status = 400,
    readonly subcode?: number,
    readonly details?: string,
  ) {
    super(message);
  }

  /** The refusal of a message, which has its particulars in `error_data`. */
  static of(code: keyof typeof SEND_REFUSALS, details: string): GraphRefusal {
    return new GraphRefusal(
      code,
      `(#${code}) ${SEND_REFUSALS[code]}`,
      code === 132001 ? 404 : 400,
      undefined,
      details,
    );
  }
}
