import { quoteLongNumbers } from "@/lib/whatsapp/json/long-numbers";
import { idAt, textAt, valueAt } from "./loose";

export const MEDIA_TYPES = ["image", "sticker", "video", "audio", "document"];
export const MEDIA_ID = /^\d{1,30}$/;

/** Three times what Meta lets a form take. The sender's phone writes the list. */
const MAX_FILES_IN_FORM = 30;

export interface NamedFile {
  mediaId: string;
  /** As Meta spelt it. */
  sha256: string | null;
}

function uploadsIn(answers: unknown): unknown[] {
  try {
    const parsed: unknown = typeof answers === "string" ? JSON.parse(quoteLongNumbers(answers)) : answers;
    const values = Object.values(parsed ?? {}).flat();
    return values.filter((value) => textAt(value, "mime_type") !== null).slice(0, MAX_FILES_IN_FORM);
  } catch {
    return [];
  }
}

/** The files that a message names: its own, or those uploaded in a form. `content` is its object under the key `type`. */
export function filesIn(type: string | null, content: unknown): NamedFile[] {
  const files = MEDIA_TYPES.includes(type ?? "")
    ? [content]
    : uploadsIn(valueAt(content, "nfm_reply", "response_json"));
  return files.flatMap((file) => {
    const mediaId = idAt(file, "id") ?? "";
    return MEDIA_ID.test(mediaId) ? { mediaId, sha256: textAt(file, "sha256") } : [];
  });
}
