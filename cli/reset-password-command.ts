import { text } from "node:stream/consumers";
import { issueResetLink, resetPassword } from "@/lib/auth/account/reset-password";
import { newPassword } from "@/lib/auth/account/schemas";
import { systemClock } from "@/lib/core/clock";
import { StartupError } from "@/lib/core/errors";
import { openDatabase } from "@/lib/infra/db/database";
import { migrateDatabase } from "@/lib/infra/db/migrate";
import { createLogger } from "@/lib/infra/logger";
import { readSettings } from "@/lib/infra/settings";
import { type Output, print } from "./print";
import { requireDatabase, withDatabase } from "./with-database";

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
