const UNKNOWN_ISSUER = /SELF_SIGNED_CERT|^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;

/** What to change when a server's certificate was refused, or undefined if the error is about something else. */
export function certificateAdvice(error: unknown, setting: "DATABASE_URL" | "REDIS_URL"): string | undefined {
  const { code = "", syscall } = error as NodeJS.ErrnoException;
  if (syscall === "open" || (syscall === "read" && code === "EISDIR")) {
    return `name a certificate file in ${setting} that this user can read`;
  }
  if (UNKNOWN_ISSUER.test(code)) {
    return `add the parameter sslrootcert=/path/to/ca.pem to ${setting}, with the certificate of the CA that signed the server's`;
  }
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") return `use a host in ${setting} that the certificate names`;
  if (code === "CERT_HAS_EXPIRED") return "renew the server's certificate, or correct this machine's clock";
  return undefined;
}
