import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Encrypter } from "age-encryption";
import pg from "pg";
import { version } from "@/lib/base/config/package";
import { withConnection } from "@/lib/base/db/connect";
import { storedKeyCheck } from "@/lib/base/db/key-check";
import { migrationState } from "@/lib/base/db/migrations";
import { StartupError } from "@/lib/base/errors";
import type { FileStore } from "@/lib/base/files/file-store";
import { encrypt, type Chunks } from "./encryption";
import {
  FORMAT_VERSION,
  VALUE_SPELLING,
  type BackupHeader,
  type BackupSummary,
  type BackupTrailer,
  type OnProgress,
  type TableLine,
} from "./format";
import { fileLines, listKeptFiles } from "./media-files";
import { listTables, nameList, type Table } from "./tables";

const CHUNK_BYTES = 256 * 1024;

/** Chooses the secret key to put into the file, given the check of the one that fits. */
export type KeyToInclude = (keyCheck: string | null) => string | null;

export interface BackupOptions {
  encrypter?: Encrypter;
  onProgress?: OnProgress;
  /** Given to put the archived media in too. */
  store?: FileStore;
}

const line = (value: BackupHeader | TableLine | BackupTrailer): string => `${JSON.stringify(value)}\n`;

/** Rows differ in size by thousands of times, so memory is bounded by pausing the socket, not by a count. */
function streamRows(client: pg.Client, table: Table, onRow: () => void): Readable {
  const values = table.columns.map(({ name }) => `${client.escapeIdentifier(name)}::text`);
  const query = new pg.Query<{ line: string }>(
    `SELECT array_to_json(ARRAY[${values.join(", ")}])::text AS line FROM ${nameList(client, [table])}`,
  );
  const socket = client.connection.stream;
  const lines = new Readable({ highWaterMark: CHUNK_BYTES, read: () => socket.resume() });
  query.on("row", (row) => {
    onRow();
    if (!lines.push(`${row.line}\n`)) socket.pause();
  });
  query.on("error", (error) => lines.destroy(error));
  query.on("end", () => lines.push(null));
  client.query(query);
  return lines.on("close", () => socket.resume());
}

async function readSequences(client: pg.Client): Promise<Record<string, string>> {
  const { rows } = await client.query<[string, string]>({
    text: `SELECT sequencename, last_value::text FROM pg_sequences
           WHERE schemaname = current_schema() AND last_value IS NOT NULL`,
    rowMode: "array",
  });
  return Object.fromEntries(rows);
}

/** From PostgreSQL's statistics, since counting would read everything twice. */
async function estimateRows(client: pg.Client, tables: Table[]): Promise<number> {
  const { rows } = await client.query<{ count: number }>(
    `SELECT sum(greatest(reltuples, pg_stat_get_live_tuples(oid)))::float8 AS count FROM pg_class WHERE oid = ANY ($1::regclass[])`,
    [tables.map(({ name }) => client.escapeIdentifier(name))],
  );
  return Math.max(1, rows[0]?.count ?? 0);
}

async function openSnapshot(client: pg.Client): Promise<{ tables: Table[]; migrations: string[] }> {
  const { applied } = await migrationState(client);
  if (applied.length === 0) {
    throw new StartupError("The database is empty, so there is nothing to back up: check DATABASE_URL.");
  }
  const tables = await listTables(client);
  await client.query(VALUE_SPELLING);
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  // Holds up no writer. It keeps out a migration or a TRUNCATE, which a snapshot does not hide.
  await client.query(`LOCK TABLE ${nameList(client, tables)} IN ACCESS SHARE MODE`);
  if ((await migrationState(client)).applied.length !== applied.length) {
    throw new StartupError("The database is being migrated: try again when that has ended.");
  }
  return { tables, migrations: applied };
}

/** Writes the database as it stands at one moment, while Postern goes on using it. */
export function writeBackup(
  databaseUrl: string,
  keyToInclude: KeyToInclude,
  destination: Writable,
  { encrypter, onProgress, store }: BackupOptions = {},
): Promise<BackupSummary> {
  return withConnection(databaseUrl, "backed up", async (client) => {
    const { tables, migrations } = await openSnapshot(client);
    const keyCheck = await storedKeyCheck(client);
    const header: BackupHeader = {
      postern_backup: store ? FORMAT_VERSION : 1,
      postern_version: version,
      created_at: new Date().toISOString(),
      migrations,
      key_check: keyCheck,
      secret_key: keyToInclude(keyCheck),
    };
    const files = tables.some(({ name }) => name === "media_files") ? await listKeptFiles(client) : [];
    const media = { kept: files.length, saved: 0 };
    const trailer: BackupTrailer = { rows: {}, sequences: await readSequences(client), media };
    const expectedRows = await estimateRows(client, tables);
    let savedRows = 0;

    async function* content(): AsyncGenerator<string | Buffer> {
      yield line(header);
      for (const table of tables) {
        let count = 0;
        yield line({ table: table.name, columns: table.columns.map(({ name }) => name) });
        for await (const chunk of streamRows(client, table, () => count++)) {
          onProgress?.("Saving", Math.min(0.99, (savedRows + count) / expectedRows));
          yield chunk;
        }
        trailer.rows[table.name] = count;
        savedRows += count;
      }
      // Files can take long, and need no snapshot.
      await client.query("COMMIT");
      onProgress?.("Saving", 1);
      if (store) yield* fileLines(store, files, () => media.saved++, onProgress);
      yield line(trailer);
    }

    // The fastest level: it shares the machine with ingest, and the snapshot holds back vacuum until it ends.
    const gzip = createGzip({ level: 1, chunkSize: CHUNK_BYTES });
    if (encrypter) await pipeline(content, gzip, (chunks: Chunks) => encrypt(encrypter, chunks), destination);
    else await pipeline(content, gzip, destination);
    return { ...header, ...trailer };
  });
}
