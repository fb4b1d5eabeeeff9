import { text } from "node:stream/consumers";
import { issueResetLink, resetPassword } from "@/lib/auth/account/reset-password";
import { newPassword } from "@/lib/auth/account/schemas";
import { StartupError } from "@/lib/core/errors";
import { openServices } from "@/lib/infra/open-services";
import { closeServices, type Services } from "@/lib/infra/services";
import { readSettings } from "@/lib/infra/settings";
import { openStorage } from "./open-storage";

async function readPassword(): Promise<string> {
  const { data, error } = newPassword.safeParse(await text(process.stdin));
  if (error) throw new StartupError(`That password will not do. ${error.issues[0]?.message}`);
  return data;
}

async function reset(services: Services, email: string, password: string | undefined): Promise<string> {
  const link = await issueResetLink(services, email);
  if (!link) throw new StartupError(`No account has the address ${email}.`);
  if (!password)
    return `${email} can choose a new password with this link. It works once, for an hour:\n\n  ${link}`;
  await resetPassword(services, { token: new URL(link).searchParams.get("token") ?? "", password });
  return `${email} has the new password, and is signed out everywhere.`;
}

export async function resetPasswordCommand(
  email: string,
  options: { passwordStdin?: boolean },
): Promise<void> {
  const password = options.passwordStdin ? await readPassword() : undefined;
  const storage = await openStorage(readSettings(process.env), console.error);
  try {
    Object.assign(process.env, storage.variables);
    console.log(await reset(await openServices(), email.trim().toLowerCase(), password));
  } finally {
    await closeServices();
    await storage.close();
  }
}
