/** Fields that must stay, with their type, but whose values are not stored data. Each is the end of a path. */
const FREE_VALUES = [
  // They follow the clock.
  "backlog.age_seconds",
  "window_starts_at",
  // They describe the running processes and the disk.
  "workers.alive",
  "workers.last_seen_at",
  "mail.waiting",
  "storage.estimated_bytes",
  // Opaque. That an old one still leads to the next page is asked separately.
  "next_cursor",
  // Words for people, written at each request.
  "error.message",
  "error.request_id",
  "explanation",
  "fix",
  "route.problem",
  "route.remedy",
];

const kindOf = (value: unknown) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

function describeChange(was: unknown, is: unknown) {
  const [before, after] = [JSON.stringify(was), JSON.stringify(is)];
  let shared = 0;
  while (before[shared] === after[shared]) shared++;
  const excerpt = (text: string) => text.slice(Math.max(0, shared - 40), shared + 60);
  return `was ${excerpt(before)}, is ${excerpt(after)}`;
}

/** Where a present answer has lost or changed something of a recorded one. New fields are no difference. */
export function differences(was: any, is: any, path = ""): string[] {
  if (is === undefined) return [`${path} is gone`];
  if (kindOf(was) !== kindOf(is)) return [`${path} ${describeChange(was, is)}`];
  if (Array.isArray(was) && was.length !== is.length)
    return [`${path} had ${was.length} items, and has ${is.length}`];
  if (typeof was === "object" && was !== null)
    return Object.keys(was).flatMap((key) => differences(was[key], is[key], `${path}.${key}`));
  if (was === is || FREE_VALUES.some((end) => path.endsWith(`.${end}`))) return [];
  return [`${path} ${describeChange(was, is)}`];
}
