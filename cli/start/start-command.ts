import { print, type Output } from "@/cli/system/print";
import { runUntilStopped } from "@/cli/system/signals";
import { ROLES, type Role } from "./roles";
import { startPostern, type RunningPostern } from "./start-postern";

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

function facts({ settings, setupUrl }: RunningPostern, roles: readonly Role[]): object {
  return {
    status: "running",
    roles,
    public_url: settings.publicUrl,
    listen_url: roles.includes("web") ? settings.listenUrl : null,
    setup_url: setupUrl ?? null,
    data_dir: settings.dataDir,
    database: settings.databaseUrl ? "external" : "private",
    queue: settings.redisUrl ? "redis" : "postgresql",
  };
}

export async function startCommand(options: Output & { role?: Role; dev?: boolean }): Promise<void> {
  const { role, dev } = options;
  const roles = role ? [role] : ROLES;
  await runUntilStopped(async () => {
    const postern = await startPostern(process.env, roles, dev);
    print(options, facts(postern, roles), describe(postern, role));
    return postern;
  });
  print(options, { status: "stopped" }, "Postern has stopped.");
}
