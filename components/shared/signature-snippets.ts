type SnippetLanguage = "Node.js" | "Python";
type Snippets = Record<SnippetLanguage, string>;

function timestamped(header: string): Snippets {
  return {
    "Node.js": `import { createHmac, timingSafeEqual } from "node:crypto";

// body: the bytes as received, before any JSON parsing.
function verify(body, headers, secret) {
  const parts = (headers["${header.toLowerCase()}"] ?? "").split(",");
  const t = parts.find((part) => part.startsWith("t="))?.slice(2);
  const mac = createHmac("sha256", secret).update(t + ".").update(body);
  const expected = Buffer.from("v1=" + mac.digest("hex"));
  return Math.abs(Date.now() / 1000 - t) <= 300 && parts
    .map((part) => Buffer.from(part))
    .some((part) => part.length === expected.length && timingSafeEqual(part, expected));
}`,
    Python: `import hmac, re, time

# body: the bytes as received, before any JSON parsing.
def verify(body, headers, secret):
    header = headers.get("${header}", "")
    t = re.match(r"t=([0-9]{1,12}),", header)
    if not t or abs(time.time() - int(t[1])) > 300:
        return False
    mac = hmac.new(secret.encode(), t[1].encode() + b"." + body, "sha256")
    claims = re.findall(r"v1=([0-9a-f]{64})", header)
    return any(hmac.compare_digest(claim, mac.hexdigest()) for claim in claims)`,
  };
}

const STANDARD: Snippets = {
  "Node.js": `import { Webhook } from "standardwebhooks";

// body: the bytes as received. Throws unless the signature holds.
function verify(body, headers, secret) {
  return new Webhook(secret).verify(body, headers);
}`,
  Python: `from standardwebhooks import Webhook

# body: the bytes as received. Raises unless the signature holds.
def verify(body, headers, secret):
    return Webhook(secret).verify(body, headers)`,
};

const META: Snippets = {
  "Node.js": `import { createHmac, timingSafeEqual } from "node:crypto";

// body: the bytes as received, before any JSON parsing.
function verify(body, headers, secret) {
  const claim = Buffer.from(headers["x-hub-signature-256"] ?? "");
  const mac = createHmac("sha256", secret).update(body);
  const expected = Buffer.from("sha256=" + mac.digest("hex"));
  return claim.length === expected.length && timingSafeEqual(claim, expected);
}`,
  Python: `import hmac

# body: the bytes as received, before any JSON parsing.
def verify(body, headers, secret):
    expected = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    claim = headers.get("X-Hub-Signature-256", "")
    return hmac.compare_digest(claim.encode(), expected.encode())`,
};

const ECHO_CHALLENGE = 'When the body\'s "type" is "webhook.verify", answer 2xx with its "challenge".';

/** For each format: code that checks a signature, and how to pass verification. The secret is never in it. */
export const SIGNATURE_SNIPPETS = {
  whabuzz: { code: timestamped("X-WhaBuzz-Signature"), ping: ECHO_CHALLENGE },
  standard: { code: STANDARD, ping: ECHO_CHALLENGE },
  cosend: {
    code: timestamped("Cosend-Signature"),
    ping: "Any 2xx answer to the ping verifies the endpoint.",
  },
  meta: { code: META, ping: "Answer the GET handshake with hub.challenge, as you would for Meta." },
};
