export interface RecordedEndpoint {
  id: string;
  path: string;
  format: string;
  /** The present one, then the one that still signs during an overlap. */
  secrets: string[];
  headers: Record<string, string>;
}

export interface RecordedSource {
  id: string;
  secret: string;
  formerSecret: string;
  verifyToken: string;
}

/** What the people and programs around a recorded installation knew, and its API does not tell. All is made up. */
export interface Recording {
  /** The time on the clock whenever the data is opened. */
  opensAt: number;
  receiverPort: number;
  secretKey: string;
  /** The first is the one that everything below belongs to. */
  workspaceIds: string[];
  ownerCookie: string;
  people: { email: string; password: string; role: string }[];
  invitation: { email: string; token: string };
  /** Whose link for a new password is still in the outbox. */
  resetMailTo: string;
  keys: { write: string; read: string; revoked: string };
  source: RecordedSource;
  meta: { appId: string; accessToken: string; wabaId: string; inboxNumberId: string; directNumberId: string };
  endpoints: RecordedEndpoint[];
  /** Posts that Meta may send again, in base64. */
  storedPosts: string[];
  contact: { waId: string; name: string };
  erased: { posts: string[]; traces: string[] };
  idempotent: { key: string; path: string; body: object; answer: object };
}
