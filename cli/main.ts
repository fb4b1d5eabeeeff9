import { CommanderError } from "commander";
import { StartupError } from "@/lib/base/errors";
import { loadEnvFile } from "./env-file";
import { program } from "./program";

const FAILED = 1;
const WRONG_USAGE = 2;

try {
  loadEnvFile(".env", process.env);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    // The system's own refusals, such as a full disk or a forbidden file, say enough without a stack.
    const isPlain = error instanceof StartupError || (error instanceof Error && "syscall" in error);
    console.error(isPlain ? error.message : error);
    if (process.argv.includes("--json"))
      console.log(JSON.stringify({ error: { message: (error as Error).message } }));
    process.exitCode = FAILED;
  }
}
// An open standard input or a kept-alive connection must not hold up the exit, but unwritten output must.
process.stdout.write("", () => process.exit());
