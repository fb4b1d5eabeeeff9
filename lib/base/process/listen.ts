import { once } from "node:events";
import type { Server } from "node:net";
import { StartupError } from "@/lib/base/errors";

/** Room for a burst of connections while the event loop is busy. */
const BACKLOG = 4096;

/** Listens, or fails with a sentence that names the setting to change. */
export async function listen(
  server: Server,
  { host, port }: { host: string; port: number },
  settingNames = { host: "POSTERN_HOST", port: "PORT" },
): Promise<void> {
  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const choosePort = `choose another with ${settingNames.port}`;
    if (code === "EADDRINUSE") {
      throw new StartupError(
        `Port ${port} is already in use: stop the program that has it, or ${choosePort}.`,
      );
    }
    if (code === "EACCES") throw new StartupError(`This user may not listen on port ${port}: ${choosePort}.`);
    throw new StartupError(
      `Cannot listen on ${host} (${code}): ${settingNames.host} must be an address of this machine.`,
    );
  }
}
