import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const CLIENT = { id: "postern", secret: "clientsecret" };

/** An OpenID Connect provider on loopback that signs in, with no questions, whoever `claims` describes. */
export async function startOidcProvider() {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const grants = new Map<string, { query: URLSearchParams; claims: object }>();

  function idToken(nonce: string | null) {
    const iat = Math.floor(Date.now() / 1000);
    const signed = [
      { alg: "RS256" },
      { iss: issuer, aud: CLIENT.id, sub: "subject", nonce, iat, exp: iat + 300 },
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  function exchange(form: URLSearchParams, authorization = "") {
    const { query } = grants.get(form.get("code")!)!;
    const isRightClient =
      authorization === `Basic ${btoa(`${CLIENT.id}:${CLIENT.secret}`)}` &&
      form.get("redirect_uri") === query.get("redirect_uri") &&
      createHash("sha256").update(form.get("code_verifier")!).digest("base64url") ===
        query.get("code_challenge");
    return (
      isRightClient && {
        token_type: "Bearer",
        access_token: form.get("code"),
        id_token: idToken(query.get("nonce")),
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
      "/.well-known/openid-configuration": () => ({
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        userinfo_endpoint: `${issuer}/userinfo`,
        jwks_uri: `${issuer}/keys`,
        code_challenge_methods_supported: ["S256"],
      }),
      "/keys": () => ({ keys: [publicKey.export({ format: "jwk" })] }),
      "/token": async () => exchange(new URLSearchParams(await text(request)), authorization),
      "/userinfo": () => ({ sub: "subject", ...grants.get(authorization!.slice("Bearer ".length))!.claims }),
    };
    const answer = await answers[pathname]?.();
    response.writeHead(answer ? 200 : 400, { "content-type": "application/json" });
    response.end(JSON.stringify(answer || { error: "invalid_request" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const provider = {
    claims: {} as object,
    env: {
      POSTERN_OIDC_ISSUER: issuer,
      POSTERN_OIDC_CLIENT_ID: CLIENT.id,
      POSTERN_OIDC_CLIENT_SECRET: CLIENT.secret,
    },
    stop: () => server.close().closeAllConnections(),
  };
  return provider;
}
