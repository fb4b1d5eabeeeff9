import { postern } from "@/e2e/support/command";
import { freePort } from "@/e2e/support/free-port";

/** The product as `npm run demo` runs it. */
export async function startDemo() {
  const command = postern(["demo"], { env: { PORT: String(await freePort()) } });
  const [, url, email, password] = await command.waitForOutput(
    /Console +(\S+)\s+Email +(\S+)\s+Password +(\S+)\s/,
  );
  return { url: url!, user: { email: email!, password: password! }, stop: command.stop };
}
