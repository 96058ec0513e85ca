import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { expectAccessible, loaded, password } from "../harness/dashboard.ts";
import { client, startProvider } from "../harness/provider.ts";
import { startServer } from "../harness/server.ts";
import { newProfile } from "../harness/shared.ts";

// The steps share a server and a provider, and each builds on the one before.
it("signs on against a real provider, and refuses each wrong answer", { concurrency: 1 }, async (t) => {
  const provider = await startProvider();
  t.after(provider.stop);
  const server = await startServer(
    ...[
      "--oidc-issuer",
      provider.issuer,
      "--oidc-client-id",
      client.id,
      "--oidc-client-secret",
      client.secret,
    ],
    ...["--oidc-scopes", "openid,email,groups", "--oidc-join", "writers=editor:blog,@example.test=viewer:*"],
  );
  t.after(server.stop);
  await server.graphql(`mutation {
    a: createSite(input: {slug: "blog"}) { slug }
    b: createSite(input: {slug: "shop"}) { slug }
    createUser(input: {email: "admin@other.test", password: "${password}", role: ADMIN}) { id } }`);
  const users = async () => {
    const query = "{ users { email fullRole sites } }";
    return (await server.graphql<{ users: object[] }>(query)).users.map((user) =>
      Object.values(user).join(" "),
    );
  };

  const profile = await newProfile(t);
  const page = await profile.newPage();
  const begin = async (path = "/") => {
    await profile.clearCookies();
    await page.goto(server.url + path);
    await page.getByRole("link", { name: "Continue with single sign-on" }).click();
  };
  const answer = async (subject: string, claims?: Record<string, unknown>) => {
    if (claims) provider.people.set(subject, claims);
    await page.getByLabel("Who").fill(subject);
    await page.keyboard.press("Enter");
  };
  const signOn = (subject: string, claims?: Record<string, unknown>) =>
    begin().then(() => answer(subject, claims));
  const verified = (email: string, more = {}) => ({ email, email_verified: true, ...more });

  await t.test("while the provider is down", async () => {
    await begin();
    await refused(page, "cannot be reached");
    await expectAccessible(page);
    provider.open(server.url);
  });
  await t.test("by a group and by a domain, back to the view that was asked for", async () => {
    await begin("/sites/blog/posts?range=7d");
    await answer("writer", verified("Writer@other.test", { groups: ["writers"] }));
    await loaded(page, "Posts");
    assert.equal(page.url(), `${server.url}/sites/blog/posts?range=7d`);
    await signOn("reader", verified("reader@example.test"));
    await signedInAs(page, "reader@example.test");
  });
  await t.test("as the user with a verified address, and from then on by subject", async () => {
    await signOn("admin", { email: "admin@other.test", email_verified: false });
    await refused(page, "has not verified");
    await signOn("admin", verified("admin@other.test"));
    await signedInAs(page, "admin@other.test");
    await signOn("admin", verified("renamed@other.test"));
    await signedInAs(page, "admin@other.test");
    await signOn("successor", verified("admin@other.test"));
    await refused(page, "as someone else");
  });
  await t.test("nobody else", async () => {
    await signOn("unverified", { email: "new@example.test" });
    await refused(page, "has not verified");
    await signOn("stranger", verified("stranger@other.test"));
    await refused(page, "no account here");
    await signOn("unknown");
    await refused(page, "did not sign you in");
  });
  await t.test("no token that is another's, or too old", async () => {
    for (const [logged, spoil] of Object.entries({
      "different provider": { iss: "http://other.test" },
      "expected audience": { aud: "another-client" },
      "another client": { aud: [client.id, "another-client"], azp: "another-client" },
      nonce: { nonce: "another" },
      expired: { exp: Math.floor(Date.now() / 1000) - 60 },
      signature: "forged" as const,
    })) {
      provider.spoil = spoil;
      await signOn("reader");
      await refused(page, "could not be trusted");
      assert.match(server.output(), new RegExp(logged));
    }
    // Signing again is not what spoils one.
    provider.spoil = {};
    await signOn("reader");
    await signedInAs(page, "reader@example.test");
  });
  await t.test("no answer to another attempt, and no way to another host", async () => {
    await begin();
    await page.getByLabel("Who").waitFor();
    await profile.request.get(`${server.url}/api/auth/oidc/start`, { maxRedirects: 0 });
    await answer("reader");
    await refused(page, "another tab or browser");
    for (const next of ["//other.test", "/\\other.test", "/./other.test/../..//x"]) {
      await profile.clearCookies();
      await page.goto(`${server.url}/api/auth/oidc/start?${new URLSearchParams({ next })}`);
      await answer("reader");
      await page.waitForURL(`${server.url}/`);
    }
  });
  assert.deepEqual(await users(), [
    "admin@other.test ADMIN ",
    "reader@example.test VIEWER blog,shop",
    "writer@other.test EDITOR blog",
  ]);
});

async function refused(page: Page, reason: string): Promise<void> {
  await page.getByRole("alert").getByText(reason).waitFor();
  assert.equal(
    (await (await page.request.get(new URL("/api/auth/status", page.url()).href)).json()).signedIn,
    false,
  );
}

async function signedInAs(page: Page, email: string): Promise<void> {
  await page.locator(".who").getByText(email).waitFor({ state: "attached" });
}
