export type Cell = string | number | boolean | null | undefined;

/**
 * Where a spreadsheet could see a formula begin: at the start of a cell, or after what its locale may take
 * for the end of one.
 */
const FORMULA_START = /(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=[\t\r\n])/g;

function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const inert = cell.replace(FORMULA_START, "$&'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** One line of RFC 4180. An apostrophe goes before whatever could be run as a formula. */
export function csvLine(cells: readonly Cell[]): string {
  return `${cells.map(csvCell).join(",")}\r\n`;
}
