import pg from "pg";

const { builtins, getTypeParser } = pg.types;

/** Reads `2026-12-01 09:30:00.12+00`. The driver's own parser takes several times as long. */
function parseTime(text: string): Date {
  return new Date(text);
}

export const ROW_TYPES: pg.CustomTypesConfig = {
  getTypeParser: ((type, format) =>
    type === builtins.TIMESTAMPTZ ? parseTime : getTypeParser(type, format)) as typeof getTypeParser,
};

/** SQL for a time as a number. */
export function milliseconds(column: string): string {
  return `round(date_part('epoch', ${column}) * 1000)`;
}
