import { printable } from "@/cli/printable";
import { type IngestTarget, sendFile, type SendResult } from "./send-file";

function describe(file: string, { http_status: status, error }: SendResult): string {
  if (error === null) return `stored  ${file}`;
  return `failed  ${file}: ${status === null ? "" : `HTTP ${status}. `}${error}`;
}

export async function sendCommand(
  files: string[],
  options: IngestTarget & { json?: boolean },
): Promise<void> {
  let stored = 0;
  for (const file of files) {
    const result = await sendFile(options, file);
    if (result.error === null) stored++;
    console.log(printable(options.json ? JSON.stringify({ file, ...result }) : describe(file, result)));
  }
  if (!options.json && files.length > 1) console.log(`${stored} of ${files.length} stored.`);
  if (stored < files.length) process.exitCode = 1;
}
