import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { addDays, today } from "../../dashboard/time/days.ts";
import { aggregateSite } from "../aggregate/site.ts";
import {
  expectAccessible,
  follow,
  loaded,
  newTab,
  password,
  servePage,
  shows,
  signIn,
  tile,
} from "../harness/dashboard.ts";
import { newsroom } from "../harness/newsroom.ts";
import { newProfile, server } from "../harness/shared.ts";

async function makeLink(input: object): Promise<string> {
  const query = "mutation ($input: CreateSharedLinkInput!) { made: createSharedLink(input: $input) { url } }";
  return (await server.graphql<{ made: { url: string } }>(query, { input: { name: "Test", ...input } })).made
    .url;
}

/** Opens each tab and the views under them, none of which may ask for what the link is refused. Returns the tabs. */
async function tour(page: Page, url: string, site: string, ...views: string[]): Promise<string[]> {
  const refusals: string[] = [];
  page.on("response", async (response) => {
    const body = await response.text().catch(() => "");
    if (response.url().endsWith("/graphql") && body.includes('"errors"')) refusals.push(body);
  });
  await page.goto(url);
  await loaded(page);
  const tabs = await page
    .getByRole("navigation", { name: "Views", exact: true })
    .getByRole("link")
    .allInnerTexts();
  for (const tab of tabs.slice(1)) {
    await page.getByRole("link", { name: tab, exact: true }).first().click();
    await loaded(page);
  }
  for (const view of views) {
    await page.goto(url.replace("/#", `/sites/${site}/${view}#`));
    await loaded(page);
  }
  assert.deepEqual(refusals, []);
  return tabs;
}

it("shows one author's figures behind a password, sends its secret in no address, and ends when revoked", async (t) => {
  const day = addDays(today("UTC"), -1);
  const slug = await newsroom(
    { author: "Ann", day, count: 7, finishing: 3 },
    { author: "Bo", day, count: 20, finishing: 1 },
  );
  const admin = await signIn(t, `/sites/${slug}/shared-links?filter=author:is:Ann`);
  await admin.getByRole("button", { name: "Make a link" }).click();
  await admin.getByText("only: Author is Ann").waitFor();
  await admin.getByLabel("Whom it is for").fill("Ann");
  await admin.getByLabel("Password").fill(password);
  await admin.keyboard.press("Enter");
  const url = await admin.locator("dialog pre").innerText();
  await admin.keyboard.press("Escape");
  await expectAccessible(admin);

  // In the admin's own browser, so that their cookie could answer in the link's place.
  const page = await admin.context().newPage();
  const sent: string[] = [];
  page.on("request", (request) => sent.push(`${request.url().split("#")[0]} ${request.headers().referer}`));
  await page.goto(url);
  await page.getByLabel("Password").fill("not this one");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("is not this link's").waitFor();
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
  await loaded(page, "Overview");
  await shows(tile(page, "Visitors"), "7");
  await page.getByText("Author is Ann").waitFor();
  await expectAccessible(page);
  await follow(page, "Posts");
  await page.reload();
  await loaded(page, "Posts");
  assert.doesNotMatch(await page.locator("main").innerText(), /\bBo\b/);
  assert(!sent.join().includes("dogear_link_"));

  await admin.getByRole("button", { name: "Revoke" }).click();
  await admin.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await admin.getByText("No shared links yet").waitFor();
  await page.getByRole("link", { name: "Content", exact: true }).click();
  await page.getByRole("heading", { name: "This link does not work" }).waitFor();
});

const under = [
  "page?path=/demo/blog/why-docs-go-stale",
  "content?columns=scrolling",
  "funnels",
  "events?event=download",
];
const always = ["Overview", "Content", "Explore", "Conversions"];

for (const [name, where, more] of [
  ["the whole site", [], ["Posts", "Shares", "AI", "Live"]],
  ["some pages", [{ dimension: "CONTENT_TYPE", values: ["blog"] }], ["Posts"]],
  ["some readers", [{ dimension: "DEVICE", values: ["desktop"] }], []],
] as const) {
  it(`offers a link to ${name} only the views that it can have`, async (t) => {
    const tabs = await tour(
      await newTab(t, server.url),
      await makeLink({ site: "demo", where }),
      "demo",
      ...under,
    );
    assert.deepEqual(tabs.sort(), [...always, ...more].sort());
  });
}

it("shows an app and an aggregate site too", async (t) => {
  for (const [site, tab] of [
    ["demo-tv", "Activity"],
    [(await aggregateSite(t)).slug, "Traffic"],
  ] as const) {
    assert.deepEqual(await tour(await newTab(t, server.url), await makeLink({ site }), site), [tab]);
  }
});

it("works in a frame on a listed origin, with a password, and on no other", async (t) => {
  let url = "";
  const port = await servePage(t, () => `<iframe src="${url}" width="1000" height="800"></iframe>`);
  url = await makeLink({ site: "demo", password, frameOrigins: [`http://wiki.example.test:${port}`] });
  const page = await (await newProfile(t)).newPage();
  await page.goto(`http://wiki.example.test:${port}/`);
  const frame = page.frameLocator("iframe");
  await frame.getByLabel("Password").fill(password);
  await frame.getByRole("button", { name: "Open" }).click();
  await frame.getByRole("heading", { name: "Overview" }).waitFor();

  const blocked = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.goto(`http://other.example.test:${port}/`);
  await blocked;
  assert.equal(await frame.getByLabel("Password").count(), 0);
});
