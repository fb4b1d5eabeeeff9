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

export interface StandInAccount {
  id: string;
  /** The subscribed apps by id, each with the callback that overrides its own for this account. */
  subscriptions: Map<string, Callback | undefined>;
  templates: object[];
}

export interface StandInNumber {
  id: string;
  account: StandInAccount;
  displayNumber: string;
  name: string;
  /** By app id, the callback that overrides the account's and the app's for this number. */
  overrides: Map<string, Callback>;
}

interface OverrideFields {
  override_callback_uri?: unknown;
  verify_token?: unknown;
}

/** The members of a call's JSON that the stand-in reads. */
export interface CallBody extends OverrideFields {
  webhook_configuration?: OverrideFields;
  messaging_product?: unknown;
  to?: unknown;
  recipient?: unknown;
}

export interface SentMessage {
  phoneNumberId: string;
  wamid: string;
  body: CallBody;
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

export class GraphRefusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly status = 400,
    readonly subcode?: number,
  ) {
    super(message);
  }
}
