import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const CLIENT = { id: "postern", secret: "client~secret" };
export const TENANT_ID = "11111111-2222-4333-8444-555555555555";
/** All that Entra ID's userinfo endpoint can give, whatever the app registration asks for. */
const ENTRA_USERINFO = ["name", "family_name", "given_name", "picture", "email"];

/**
 * An OpenID Connect provider on loopback that signs in, with no questions, whoever `claims` describes. As `entra` it
 * follows Microsoft's documents: an issuer for each tenant, the claims in the ID token, and never `email_verified`.
 */
export async function startOidcProvider({ entra = false } = {}) {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const grants = new Map<string, { query: URLSearchParams; claims: Record<string, unknown> }>();

  const subjectOf = ({ oid = "subject" }: Record<string, unknown>) => `pairwise-${oid}`;

  function userinfo(claims: Record<string, unknown>) {
    const given = Object.entries(claims).filter(([name]) => !entra || ENTRA_USERINFO.includes(name));
    return { sub: subjectOf(claims), ...Object.fromEntries(given) };
  }

  function discovery(pathname: string) {
    const isOfEveryTenant = /^\/(common|organizations)\//.test(pathname);
    return {
      issuer: isOfEveryTenant ? issuer.replace(TENANT_ID, "{tenantid}") : issuer,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      userinfo_endpoint: `${origin}/userinfo`,
      jwks_uri: `${origin}/keys`,
      // Entra ID takes PKCE without announcing it.
      ...(!entra && { code_challenge_methods_supported: ["S256"] }),
    };
  }

  function idToken(nonce: string | null, claims: Record<string, unknown>) {
    const ofEntra = entra && {
      ...claims,
      tid: TENANT_ID,
      ver: "2.0",
      email_verified: undefined,
      xms_edov: claims.email ? claims.xms_edov : undefined,
    };
    const iat = Math.floor(Date.now() / 1000);
    const signed = [
      { alg: "RS256" },
      { ...ofEntra, iss: issuer, aud: CLIENT.id, sub: subjectOf(claims), nonce, iat, exp: iat + 300 },
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  function exchange(form: URLSearchParams, authorization = "") {
    const { query, claims } = grants.get(form.get("code")!)!;
    const isRightClient =
      authorization === `Basic ${btoa(`${CLIENT.id}:${CLIENT.secret}`)}` &&
      form.get("redirect_uri") === query.get("redirect_uri") &&
      createHash("sha256").update(form.get("code_verifier")!).digest("base64url") ===
        query.get("code_challenge");
    return (
      isRightClient && {
        token_type: "Bearer",
        access_token: form.get("code"),
        id_token: idToken(query.get("nonce"), claims),
      }
    );
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url!, issuer);
    const { authorization } = request.headers;
    if (pathname === "/authorize") {
      const code = randomUUID();
      grants.set(code, { query, claims: provider.claims });
      const location = `${query.get("redirect_uri")}?${new URLSearchParams({ code, state: query.get("state")! })}`;
      return response.writeHead(302, { location }).end();
    }
    const answers: Record<string, () => unknown> = {
      "/openid-configuration": () => discovery(pathname),
      "/keys": () => ({ keys: [publicKey.export({ format: "jwk" })] }),
      "/token": async () => exchange(new URLSearchParams(await text(request)), authorization),
      "/userinfo": () => userinfo(grants.get(authorization!.slice("Bearer ".length))!.claims),
    };
    const answer = await answers[pathname.replace(/^.*\/\.well-known/, "")]?.();
    response.writeHead(answer ? 200 : 400, { "content-type": "application/json" });
    response.end(JSON.stringify(answer || { error: "invalid_request" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const issuer = entra ? `${origin}/${TENANT_ID}/v2.0` : origin;

  const provider = {
    claims: {} as Record<string, unknown>,
    env: {
      POSTERN_OIDC_ISSUER: issuer,
      POSTERN_OIDC_CLIENT_ID: CLIENT.id,
      POSTERN_OIDC_CLIENT_SECRET: CLIENT.secret,
    },
    stop: () => server.close().closeAllConnections(),
  };
  return provider;
}
