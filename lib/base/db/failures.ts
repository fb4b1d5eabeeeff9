/** SQLSTATE classes: connection, resources, operator intervention, system error, and a read-only database. */
const OUTAGE_STATE = /^(08...|53...|57...|58...|25006|25P03)$/;
const OUTAGE_CODES = new Set([
  ...["ECONNREFUSED", "ECONNRESET", "ENOENT", "EPIPE", "ETIMEDOUT", "ENOTFOUND", "EAI_AGAIN", "EHOSTUNREACH"],
  ...["P1001", "P1002", "P1008", "P1017", "P2024", "P2028", "P2037"],
]);
// node-postgres gives these no code.
const OUTAGE_MESSAGE =
  /^(Connection terminated|timeout exceeded when trying to connect|Query read timeout|Client has encountered a connection error)/;

interface DatabaseFailure {
  code?: string;
  message?: string;
  cause?: { originalCode?: string };
  meta?: { driverAdapterError?: { cause?: { originalCode?: string; kind?: string } } };
}

/** Whether the database could not serve at all, as against refusing one statement. */
export function isDatabaseOutage(error: unknown): boolean {
  const { code = "", message = "", cause, meta } = (error ?? {}) as DatabaseFailure;
  const adapterCause = meta?.driverAdapterError?.cause;
  return (
    OUTAGE_CODES.has(code) ||
    OUTAGE_STATE.test(adapterCause?.originalCode ?? cause?.originalCode ?? code) ||
    adapterCause?.kind === "DatabaseNotReachable" ||
    OUTAGE_MESSAGE.test(message)
  );
}
