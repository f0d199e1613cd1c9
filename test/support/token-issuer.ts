import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from "jose";

/** The least of an identity provider, on loopback: it publishes keys, and signs whatever claims it is given. */
export async function startTokenIssuer(audience: string) {
  let key = await newKey();
  const state = { isDown: false, keyFetches: 0, keys: [key.jwk], metadata: {} };
  const server = createServer(({ url: path }, response) => {
    if (path === "/keys") state.keyFetches++;
    const documents = new Map<unknown, object>([
      ["/.well-known/openid-configuration", { issuer: url, jwks_uri: `${url}/keys`, ...state.metadata }],
      ["/keys", { keys: state.keys }],
    ]);
    response.writeHead(state.isDown ? 503 : documents.has(path) ? 200 : 404).end(JSON.stringify(documents.get(path)));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    state,
    sign(claims: JWTPayload): Promise<string> {
      return new SignJWT({ iss: url, aud: audience, exp: Math.floor(Date.now() / 1000) + 3600, ...claims })
        .setProtectedHeader({ alg: "RS256", kid: key.jwk.kid })
        .sign(key.privateKey);
    },
    /** Signs with a new key from now on, and publishes it beside the others. */
    async rotate(): Promise<void> {
      key = await newKey();
      state.keys.push(key.jwk);
    },
  };
}

async function newKey() {
  const { privateKey, publicKey } = await generateKeyPair("RS256");
  return { privateKey, jwk: { ...(await exportJWK(publicKey)), kid: randomUUID() } };
}
