// A real OpenID provider on loopback, whose answers a test can spoil.

import { createSign, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const client = { id: "dogear", secret: "a secret for tests" };

export interface TestProvider {
  issuer: string;
  /** The claims of each subject who can sign in. */
  people: Map<string, Record<string, unknown>>;
  /** Replaces claims of the ID tokens from now on. They are signed again with the right key, unless it is `forged`. */
  spoil?: Record<string, unknown> | "forged";
  /** Makes it answer, for a client at that address. Until then it is down. */
  open(dogear: string): void;
  stop(): void;
}

const newKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;

export async function startProvider(): Promise<TestProvider> {
  const key = newKey();
  const listener = createServer((_, response) => response.destroy());
  await once(listener.listen(0, "127.0.0.1"), "listening");
  // Another site than Dogear's, as a real provider is.
  const issuer = `http://localhost:${(listener.address() as AddressInfo).port}`;

  const spoilt = (token: string) => {
    const [header, payload = ""] = token.split(".");
    const claims = JSON.parse(Buffer.from(payload, "base64url").toString());
    const changed = JSON.stringify({ ...claims, ...(self.spoil !== "forged" && self.spoil) });
    const signed = `${header}.${Buffer.from(changed).toString("base64url")}`;
    return `${signed}.${createSign("RSA-SHA256")
      .update(signed)
      .sign(self.spoil === "forged" ? newKey() : key, "base64url")}`;
  };

  function open(dogear: string): void {
    const provider = new Provider(issuer, {
      clients: [
        {
          client_id: client.id,
          client_secret: client.secret,
          redirect_uris: [`${dogear}/api/auth/oidc/callback`],
        },
      ],
      jwks: { keys: [key.export({ format: "jwk" })] },
      cookies: { keys: ["for tests"] },
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], groups: ["groups"] },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_: unknown, sub: string) => ({
        accountId: sub,
        claims: () => ({ sub, ...self.people.get(sub) }),
      }),
    });
    provider.use(async (context: { body?: { id_token?: string } }, next: () => Promise<void>) => {
      await next();
      if (self.spoil && context.body?.id_token) context.body.id_token = spoilt(context.body.id_token);
    });
    const answer = provider.callback();
    listener.removeAllListeners("request").on("request", async (request, response) => {
      if (!request.url?.startsWith("/interaction/")) return answer(request, response);
      if (request.method === "GET") {
        return response
          .setHeader("Content-Type", "text/html")
          .end('<form method="post"><input name="who" aria-label="Who">');
      }
      const accountId = new URLSearchParams(await text(request)).get("who") ?? "";
      if (!self.people.has(accountId))
        return provider.interactionFinished(request, response, { error: "access_denied" });
      const grant = new provider.Grant({ accountId, clientId: client.id });
      grant.addOIDCScope("openid email groups");
      return provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    });
  }

  const self: TestProvider = {
    issuer,
    people: new Map(),
    open,
    stop: () => listener.close().closeAllConnections(),
  };
  return self;
}
