import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createTransport, type SendMailOptions } from "nodemailer";
import type { Settings } from "@/lib/base/config/settings";

const FILES_KEPT = 1000;

export function mailFolder({ dataDir }: Settings): string {
  return join(dataDir, "mail");
}

/** Writes `<id>.eml`, whole or not at all, and removes the oldest files beyond the limit. */
export async function saveMail(settings: Settings, id: string, mail: SendMailOptions): Promise<void> {
  const folder = mailFolder(settings);
  const composer = createTransport({ streamTransport: true, buffer: true, newline: "windows" });
  const { message } = await composer.sendMail(mail);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = join(folder, `${id}.part`);
  await writeFile(draft, message, { mode: 0o600 });
  await rename(draft, join(folder, `${id}.eml`));

  const saved = (await readdir(folder)).filter((name) => name.startsWith("eml_")).sort();
  for (const name of saved.slice(0, -FILES_KEPT)) await rm(join(folder, name), { force: true });
}
