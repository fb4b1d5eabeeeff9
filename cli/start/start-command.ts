import { runUntilStopped } from "@/cli/system/run-until-stopped";
import { type Role, ROLES } from "./roles";
import { type RunningPostern, startPostern } from "./start-postern";

function describe({ settings, setupUrl }: RunningPostern, role: Role | undefined): string {
  const { publicUrl, listenUrl, databaseUrl, redisUrl, dataDir } = settings;
  const lines = [role ? `Postern is running its ${role} role.` : "Postern is running.", ""];
  if (role !== "worker") {
    lines.push(`  Console   ${publicUrl}${publicUrl === listenUrl ? "" : ` (listening on ${listenUrl})`}`);
  }
  lines.push(`  Database  ${databaseUrl ? "DATABASE_URL" : `private, in ${dataDir}`}`);
  lines.push(`  Queue     ${redisUrl ? "Redis" : "PostgreSQL"}`);
  if (setupUrl) lines.push("", "Create the owner's account with this one-time link:", "", `  ${setupUrl}`);
  return `\n${lines.join("\n")}\n`;
}

export async function startCommand({ role, dev }: { role?: Role; dev?: boolean }): Promise<void> {
  await runUntilStopped(async () => {
    const postern = await startPostern(process.env, role ? [role] : ROLES, dev);
    console.log(describe(postern, role));
    return postern;
  });
  console.log("Postern has stopped.");
}
