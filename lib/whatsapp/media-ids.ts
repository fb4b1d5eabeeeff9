const MEDIA_KEY = /^(image|audio|video|document|sticker|gif)$/i;
const MAY_NAME_MEDIA = /"(image|audio|video|document|sticker|gif)"\s*:/i;

function* idsUnder(value: unknown, key: string): Generator<string> {
  if (typeof value !== "object" || value === null) return;
  if (MEDIA_KEY.test(key) && "id" in value) yield String(value.id);
  for (const [name, member] of Object.entries(value)) yield* idsUnder(member, name);
}

/** The files that a message names, at any depth, as in a template's header. `json` is an event's data, or a send. */
export function mediaIdsIn(json: string): string[] {
  return MAY_NAME_MEDIA.test(json) ? [...idsUnder(JSON.parse(json), "")] : [];
}
