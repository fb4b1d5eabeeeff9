import { text } from "@/lib/base/input";
import { META_ID } from "./identifiers";

/** The id of a number or an account, as a person types it. */
export const metaId = text(100).regex(META_ID, "Use the id that Meta shows, such as 106540352242922.");
