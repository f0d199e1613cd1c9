// A real identity provider on a free loopback port. Usage: node oidc-provider.mjs RESOURCE GROUPS_BY_USER_JSON
import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair } from "jose";
import Provider, { errors } from "oidc-provider";

const [resource, groupsByUser] = [process.argv[2], JSON.parse(process.argv[3])];
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
const { privateKey } = await generateKeyPair("RS256", { extractable: true });

const provider = new Provider(issuer, {
  jwks: { keys: [await exportJWK(privateKey)] },
  scopes: ["openid", "offline_access", "skills"],
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  extraTokenClaims: (_, { accountId }) => ({ groups: groupsByUser[accountId] }),
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo(_, indicator) {
        if (indicator !== resource) throw new errors.InvalidTarget();
        return { scope: "skills", accessTokenFormat: "jwt" };
      },
    },
  },
});
server.on("request", provider.callback());
process.on("disconnect", () => process.exit()).send(issuer);
