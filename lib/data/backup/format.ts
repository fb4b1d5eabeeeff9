import { z } from "zod";

/**
 * A backup is gzipped JSON Lines: a header, then for each table a line that names it and a line for each row,
 * then a trailer. A row is an array of its values as PostgreSQL writes them. The file holds no SQL: a restore
 * makes the tables from its own migrations. Every later release must read every format that a release wrote.
 *
 * Format 2 adds archived media before the trailer: for each file a line that names it, then its bytes as lines of
 * base64 strings. A backup without them still has format 1.
 */
export const FORMAT_VERSION = 2;

export const HEADER_START = '{"postern_backup":';

export const headerSchema = z.object({
  postern_backup: z.literal([1, FORMAT_VERSION]),
  postern_version: z.string(),
  created_at: z.iso.datetime(),
  migrations: z.array(z.string()),
  key_check: z.string().nullable(),
  secret_key: z.string().nullable(),
});

export const tableLineSchema = z.object({ table: z.string(), columns: z.array(z.string()) });

/** The name becomes a path, so it can only be what Postern itself makes. */
export const fileLineSchema = z.object({
  file: z.string().regex(/^[0-9a-f-]{36}\/[0-9a-f-]{36}$/),
  size: z.int().positive(),
});

export const trailerSchema = z.object({
  rows: z.record(z.string(), z.int()),
  sequences: z.record(z.string(), z.string()),
  /** How many files the archive had, and how many of them this holds. */
  media: z.object({ kept: z.int(), saved: z.int() }).default({ kept: 0, saved: 0 }),
});

export type BackupHeader = z.infer<typeof headerSchema>;
export type TableLine = z.infer<typeof tableLineSchema>;
export type FileLine = z.infer<typeof fileLineSchema>;
export type BackupTrailer = z.infer<typeof trailerSchema>;
export type BackupSummary = BackupHeader & BackupTrailer;

/** Told which step a backup or a restore is at, and what share of that step is done, from 0 to 1. */
export type OnProgress = (step: string, share: number) => void;

/** Values are written and read in one spelling, whatever the server's defaults. Escaped bytes compress best. */
export const VALUE_SPELLING = `
  SET bytea_output = 'escape'; SET DateStyle = 'ISO, YMD'; SET IntervalStyle = 'postgres';
  SET TimeZone = 'UTC'; SET extra_float_digits = 3; SET idle_in_transaction_session_timeout = 0`;
