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
  /** The subscribed apps by id, each with its override. */
  subscriptions: Map<string, Callback | undefined>;
  templates: object[];
}

export interface StandInNumber {
  id: string;
  account: StandInAccount;
  displayNumber: string;
  name: string;
  /** By app id. */
  overrides: Map<string, Callback>;
}

export interface SentMessage {
  phoneNumberId: string;
  wamid: string;
  body: any;
}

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
  body: any;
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
