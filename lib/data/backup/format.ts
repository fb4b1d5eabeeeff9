import { z } from "zod";

/**
 * A backup is gzipped JSON Lines: a header, then for each table a line that names it and a line for each row,
 * then a trailer. A row is an array of its values as PostgreSQL writes them. The file holds no SQL: a restore
 * makes the tables from its own migrations. Every later release must read every format that a release wrote.
 */
export const FORMAT_VERSION = 1;

export const HEADER_START = '{"postern_backup":';

export const headerSchema = z.object({
  postern_backup: z.literal(FORMAT_VERSION),
  postern_version: z.string(),
  created_at: z.iso.datetime(),
  migrations: z.array(z.string()),
  key_check: z.string().nullable(),
  secret_key: z.string().nullable(),
});

export const tableLineSchema = z.object({ table: z.string(), columns: z.array(z.string()) });

export const trailerSchema = z.object({
  rows: z.record(z.string(), z.int()),
  sequences: z.record(z.string(), z.string()),
});

export type BackupHeader = z.infer<typeof headerSchema>;
export type TableLine = z.infer<typeof tableLineSchema>;
export type BackupTrailer = z.infer<typeof trailerSchema>;
export type BackupSummary = BackupHeader & BackupTrailer;

/** Told which step a backup or a restore is at, and what share of that step is done, from 0 to 1. */
export type OnProgress = (step: string, share: number) => void;

/** Values are written and read in one spelling, whatever the server's defaults. Escaped bytes compress best. */
export const VALUE_SPELLING = `
  SET bytea_output = 'escape'; SET DateStyle = 'ISO, YMD'; SET IntervalStyle = 'postgres';
  SET TimeZone = 'UTC'; SET extra_float_digits = 3; SET idle_in_transaction_session_timeout = 0`;
