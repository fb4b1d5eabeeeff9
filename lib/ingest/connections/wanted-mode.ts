import type { Context } from "@/lib/access/context";
import { invalidField, invalidFields, type FieldProblem } from "@/lib/base/errors";
import { checkUrl } from "@/lib/delivery/endpoints/check-url";
import type { Callback } from "./meta-app";
import { directCallbackOf } from "./number-override";
import type { ConnectionRow } from "./read-connections";
import type { Mode, UpdateConnectionInput } from "./schemas";

export type Wanted = { mode: "inbox" } | { mode: "forward"; url: string } | ({ mode: "direct" } & Callback);

type Option = Exclude<keyof UpdateConnectionInput, "mode">;

const MAX_OVERRIDE_LENGTH = 200;
const OPTIONS_OF_MODE: Record<Mode, Option[]> = {
  inbox: [],
  forward: ["destination_url", "verify_token", "format", "secret"],
  direct: ["destination_url", "verify_token"],
};

/** What `input` asks for. Whatever it leaves out is kept, as long as the mode stays. */
export async function wantedMode(
  context: Context,
  before: ConnectionRow,
  input: UpdateConnectionInput,
): Promise<Wanted> {
  const mode = input.mode ?? before.mode;
  const stays = mode === before.mode && input.destination_url !== null;
  const given = input.destination_url ?? (stays ? (before.directUrl ?? before.endpoint?.url) : undefined);
  const verifyToken = input.verify_token ?? directCallbackOf(context.vault, before)?.verifyToken;

  const problems: FieldProblem[] = OPTIONS_OF_MODE.forward
    .filter((option) => input[option] && !OPTIONS_OF_MODE[mode].includes(option))
    .map((path) => ({ path, message: `The ${mode} mode has no use for this. Leave it out.` }));
  if (mode !== "inbox" && !given)
    problems.push({ path: "destination_url", message: `The ${mode} mode needs your server's URL.` });
  if (mode === "direct" && !verifyToken)
    problems.push({
      path: "verify_token",
      message: "Give the token that your server expects in Meta's handshake.",
    });
  if (problems.length > 0) throw invalidFields(problems);
  if (!given || mode === "inbox") return { mode: "inbox" };

  const url = await checkUrl(context, given, "destination_url");
  if (mode === "forward" || !verifyToken) return { mode: "forward", url };
  if (url.length > MAX_OVERRIDE_LENGTH)
    throw invalidField("destination_url", `Meta takes a URL of at most ${MAX_OVERRIDE_LENGTH} characters.`);
  return { mode, url, verifyToken };
}
