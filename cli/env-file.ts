import { readFileSync, statSync } from "node:fs";
import { parse } from "dotenv";
import type { Environment } from "@/lib/base/config/settings";

/** Adds the variables of a `.env` file to `environment`, whose own values win. */
export function loadEnvFile(file: string, environment: Environment): void {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  for (const [name, value] of Object.entries(parse(readFileSync(file)))) environment[name] ??= value;
}
