/** The identifiers of an envelope, exactly as Meta sent them. One that Meta did not send is null. */
export interface Identifiers {
  phoneNumberId: string | null;
  wabaId: string | null;
  wamid: string | null;
  waId: string | null;
  userId: string | null;
  groupId: string | null;
}

/** One thing that happened, cut out of a POST from Meta. It becomes an event unless its key is known. */
export interface Fact extends Identifiers {
  /** Printable ASCII, since it travels in a header. */
  type: string;
  dedupeKey: string;
  /** The envelope's `data` as JSON text. */
  data: string;
  /** Set when Postern is the origin. `dedupeKey` then lacks its end, the event's id. */
  isRaised?: true;
}

export interface SplitBody {
  /** Never empty. */
  facts: Fact[];
  /** False when the body is not JSON in Meta's shape, so that it cannot stand in an envelope as `raw`. */
  parsed: boolean;
}
