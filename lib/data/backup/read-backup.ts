import { createReadStream, statSync } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type { Decrypter } from "age-encryption";
import type { z } from "zod";
import { StartupError } from "@/lib/base/errors";
import type { FileStore } from "@/lib/base/files/file-store";
import { decrypt, isEncrypted, type Chunks } from "./encryption";
import {
  fileLineSchema,
  FORMAT_VERSION,
  HEADER_START,
  headerSchema,
  tableLineSchema,
  trailerSchema,
  type BackupHeader,
  type BackupSummary,
  type BackupTrailer,
  type OnProgress,
  type TableLine,
} from "./format";
import { bytesOf, takeFile } from "./media-files";

const NEWLINE = 0x0a;
const ROW_START = 0x5b;
const BATCH_BYTES = 2 * 1024 * 1024;
/** Several times the largest row: a 4 MiB body with every byte escaped. */
const MAX_LINE_BYTES = 128 * 1024 * 1024;

/** A backup to read. */
export interface BackupFile {
  path: string;
  /** Needed if it is encrypted. */
  decrypter?: Decrypter;
  onProgress?: OnProgress;
  /** Where a restore puts the archived media, if the backup holds any. */
  store?: FileStore;
}

/** Takes some rows of one table, each a JSON array. */
export type RowTaker = (table: TableLine, rows: Buffer[]) => Promise<unknown>;

const foreign = (file: string): StartupError =>
  new StartupError(`${file} is not a Postern backup: give a file that "postern backup" wrote.`);
const damaged = (file: string): StartupError =>
  new StartupError(`${file} is cut short or damaged: copy it again, or use another backup.`);

async function* readBytes({ path, onProgress }: BackupFile, step: string): Chunks {
  const { size } = statSync(path);
  let done = 0;
  onProgress?.(step, 0);
  for await (const chunk of createReadStream(path)) {
    yield chunk;
    onProgress?.(step, Math.min(1, (done += chunk.length) / size));
  }
}

async function readPlainBytes(backup: BackupFile, step: string): Promise<Chunks> {
  const { path, decrypter } = backup;
  if (!(await isEncrypted(path))) return readBytes(backup, step);
  if (decrypter) return decrypt(decrypter, path, readBytes(backup, step));
  throw new StartupError(`${path} is encrypted: add --identity with the file that holds your age key.`);
}

async function* readLines(file: string, bytes: Chunks): AsyncGenerator<Buffer> {
  const chunks = pipeline(bytes, createGunzip({ chunkSize: 256 * 1024 }), () => {});
  let rest = Buffer.alloc(0);
  let isBackup = false;
  try {
    for await (const chunk of chunks) {
      rest = Buffer.concat([rest, chunk]);
      isBackup ||= HEADER_START.startsWith(rest.toString("latin1", 0, HEADER_START.length));
      if (!isBackup) throw foreign(file);
      for (let end = rest.indexOf(NEWLINE); end !== -1; end = rest.indexOf(NEWLINE)) {
        yield rest.subarray(0, end);
        rest = rest.subarray(end + 1);
      }
      if (rest.length > MAX_LINE_BYTES) throw damaged(file);
    }
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    if (!code.startsWith("Z_")) throw error;
    throw !isBackup && message === "incorrect header check" ? foreign(file) : damaged(file);
  }
}

function parseLine<Shape>(file: string, line: Buffer, schema: z.ZodType<Shape>): Shape {
  try {
    return schema.parse(JSON.parse(line.toString()));
  } catch {
    throw damaged(file);
  }
}

function parseHeader(file: string, line: Buffer): BackupHeader {
  const format = Number.parseInt(line.toString("latin1", HEADER_START.length, HEADER_START.length + 9));
  if (format > FORMAT_VERSION) {
    throw new StartupError(
      `${file} has format ${format}, and this Postern reads up to format ${FORMAT_VERSION}: upgrade Postern.`,
    );
  }
  return parseLine(file, line, headerSchema);
}

/** Reads a backup to its end, and throws unless all of it was there. Gzip's checksum covers every byte. */
export async function readBackup(backup: BackupFile, takeRows?: RowTaker): Promise<BackupSummary> {
  const file = backup.path;
  const bytes = await readPlainBytes(backup, takeRows ? "Loading" : "Checking");
  let header: BackupHeader | undefined;
  let table: TableLine | undefined;
  let trailer: BackupTrailer | undefined;
  const counts = new Map<string, number>();
  const batch: Buffer[] = [];
  let batchBytes = 0;

  async function flush(): Promise<void> {
    if (!table || batch.length === 0) return;
    counts.set(table.table, (counts.get(table.table) ?? 0) + batch.length);
    const rows = batch.splice(0);
    batchBytes = 0;
    await takeRows?.(table, rows);
  }

  const lines = readLines(file, bytes);
  let fileCount = 0;
  for await (const line of lines) {
    if (trailer) throw damaged(file);
    if (!header) {
      header = parseHeader(file, line);
    } else if (table && line[0] === ROW_START) {
      batch.push(line);
      if ((batchBytes += line.length) >= BATCH_BYTES) await flush();
    } else {
      await flush();
      const marker = parseLine(file, line, tableLineSchema.or(fileLineSchema).or(trailerSchema));
      if ("table" in marker) table = marker;
      else if ("rows" in marker) trailer = marker;
      else {
        await takeFile(marker, bytesOf(marker, lines, damaged(file)), takeRows && backup.store);
        fileCount++;
      }
    }
  }
  if (!header || !trailer || Object.entries(trailer.rows).some(([name, n]) => n !== (counts.get(name) ?? 0)))
    throw damaged(file);
  if (fileCount !== trailer.media.saved) throw damaged(file);
  return { ...header, ...trailer };
}
