import type { Context } from "@/lib/access/context";
import type { ModeChange } from "./commit-mode";
import { holdConnection } from "./hold-connection";
import type { ChangedConnection, UpdateConnectionInput } from "./schemas";
import { showConnection } from "./show-connection";
import { steerMetaAndCommit } from "./steer-meta";
import { verifyDirect, verifyForward } from "./verify-destination";
import { wantedMode } from "./wanted-mode";

/** The destination is asked first, then Meta. Unless both agree, the mode stays as it was. */
export function updateConnection(
  context: Context,
  id: string,
  input: UpdateConnectionInput,
  action: ModeChange["action"] = "connection.updated",
): Promise<ChangedConnection> {
  return holdConnection(context, id, async (before) => {
    const wanted = await wantedMode(context, before, input);
    if (wanted.mode === "direct") await verifyDirect(context, wanted);
    const forward =
      wanted.mode === "forward" ? await verifyForward(context, before, wanted.url, input) : undefined;
    const connection = await steerMetaAndCommit(context, before, { action, wanted, forward });
    return { ...showConnection(context, connection), secret: forward?.secret };
  });
}

/** Makes Meta's route what the present mode needs. */
export function repairConnection(context: Context, id: string): Promise<ChangedConnection> {
  return updateConnection(context, id, {}, "connection.repaired");
}
