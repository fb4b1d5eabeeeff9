import { cosend } from "./cosend";
import type { Format } from "./format";
import { meta } from "./meta";
import type { FormatName } from "./schemas";
import { standard } from "./standard";
import { whabuzz } from "./whabuzz";

const FORMATS_BY_NAME: Record<FormatName, Format> = { whabuzz, standard, cosend, meta };

/** For an endpoint or an attempt, or for input that leaves the format to the default. */
export function formatOf({ format = "whabuzz" }: { format?: string }): Format {
  return FORMATS_BY_NAME[format as FormatName];
}
