import { text } from "node:stream/consumers";
import { issueResetLink, resetPassword } from "@/lib/access/account/reset-password";
import { newPassword } from "@/lib/access/account/schemas";
import { systemClock } from "@/lib/base/clock";
import { createLogger } from "@/lib/base/config/logger";
import { readSettings } from "@/lib/base/config/settings";
import { openDatabase } from "@/lib/base/db/database";
import { migrateDatabase } from "@/lib/base/db/migrate";
import { StartupError } from "@/lib/base/errors";
import { requireDatabase, withDatabase } from "./postgres/open-database";
import { print, type Output } from "./system/print";

async function readPassword(): Promise<string> {
  const { data, error } = newPassword.safeParse(await text(process.stdin));
  if (error) throw new StartupError(`That password will not do. ${error.issues[0]?.message}`);
  return data;
}

export async function resetPasswordCommand(
  typedEmail: string,
  options: Output & { passwordStdin?: boolean },
): Promise<void> {
  const email = typedEmail.trim().toLowerCase();
  const config = readSettings(process.env);
  requireDatabase(config);
  const password = options.passwordStdin ? await readPassword() : undefined;
  await withDatabase(config, async (databaseUrl) => {
    await migrateDatabase(databaseUrl);
    const services = { config, clock: systemClock, db: openDatabase(databaseUrl, createLogger("silent")) };
    try {
      const url = await issueResetLink(services, email);
      if (!url) throw new StartupError(`No account has the address ${email}.`);
      if (password) {
        await resetPassword(services, { token: new URL(url).searchParams.get("token") ?? "", password });
        print(options, { email }, `${email} has the new password, and is signed out everywhere.`);
      } else {
        print(
          options,
          { email, url },
          `${email} can choose a new password with this link. It works once, for an hour:\n\n  ${url}`,
        );
      }
    } finally {
      await services.db.$disconnect();
    }
  });
}
