import assert from "node:assert/strict";
import { it, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import { aggregateSite } from "../aggregate/site.ts";
import { barriers, expectAccessible, loaded, newTab, signIn } from "../harness/dashboard.ts";
import { newProfile, server } from "../harness/shared.ts";

/** Colours depend on the theme and layout on the width, so two looks cover all four. */
async function barriersInBothLooks(page: Page): Promise<string[]> {
  const found: string[] = [];
  for (const [colorScheme, width] of [
    ["light", 1280],
    ["dark", 360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    found.push(...(await barriers(page)));
  }
  return found;
}

/** Opens each path as an admin. */
async function expectAccessibleViews(t: TestContext, paths: string[]): Promise<void> {
  const page = await signIn(t, "/sites/none");
  const found: string[] = [];
  for (const path of paths) {
    await page.goto(server.url + path);
    await loaded(page);
    assert.doesNotMatch(await page.title(), /^Not found/, path);
    found.push(...(await barriersInBothLooks(page)));
  }
  assert.deepEqual(found, []);
}

const under = (parent: string, ...views: string[]) => views.map((view) => parent + view);

const views = {
  "overview and Explore": under(
    "/sites/demo",
    "",
    "?quality=on&range=today&filter=device:is:mobile",
    "/explore",
  ),
  "content reports": under(
    "/sites/demo",
    "/content",
    "/page?path=/demo/blog/why-docs-go-stale",
    "/live",
    "/brief",
  ),
  "attribution reports": under("/sites/demo", "/shares", "/conversions", "/funnels", "/events", "/ai"),
  "site settings": under("/sites/demo", "/settings", "/install", "/pages-and-sources", "/rules", "/erasure"),
  "views of an app": under("/sites/demo-tv", "", "/quarantine", "/settings", "/install", "/erasure"),
  "other views": ["/", "/add-site", ...under("/settings", "/account", "/users", "/tokens", "/stores")],
};

for (const [name, paths] of Object.entries(views)) {
  it(`has no serious finding of axe-core in the ${name}`, (t) => expectAccessibleViews(t, paths));
}

it("has none in the views of an aggregate site", async (t) => {
  const { slug, origin, expect } = await aggregateSite(t);
  const reader = await (await newProfile(t)).newPage();
  await reader.goto(`${origin}/pricing?utm_campaign=launch`, { referer: "http://news.example.test/" });
  await expect({ views: 1 });
  await expectAccessibleViews(t, under(`/sites/${slug}`, "", "/settings", "/install"));
});

it("has none in the sign-in form, which says when a password is wrong", async (t) => {
  await signIn(t, "/sites/none");
  const page = await newTab(t, server.url);
  await page.goto(`${server.url}/`);
  await page.getByLabel("Email").fill("nobody@example.test");
  await page.getByLabel("Password").fill("not the password");
  await page.keyboard.press("Enter");
  await page
    .getByRole("alert")
    .getByText(/password/)
    .waitFor();
  assert.deepEqual(await barriersInBothLooks(page), []);
});

it("works by keyboard: a menu, the chart and a dialog", async (t) => {
  const page = await signIn(t, "/sites/demo");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole("button", { name: "Range: Last 30 days" }).press("Enter");
  await expectAccessible(page);
  await press("Tab", "Tab", "Tab", "Enter");
  await page.getByRole("button", { name: "Range: Last 7 days" }).waitFor();
  await loaded(page);

  await page.getByRole("slider").press("Home");
  await press("ArrowRight");
  await page.locator('[role=slider][aria-valuenow="1"][aria-valuemax="6"]').waitFor();

  await page.getByRole("link", { name: "Shares", exact: true }).first().press("Enter");
  await loaded(page, "Shares");
  const opener = page.getByRole("button", { name: "Make a tracked link" });
  await opener.press("Enter");
  await page.getByRole("dialog").locator("[name=url]:focus").waitFor();
  await expectAccessible(page);
  await press("Escape");
  await opener.and(page.locator(":focus")).waitFor();
});
