import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { expectAccessible, follow, loaded, panel, shows, signIn, tile } from "../harness/dashboard.ts";
import { Traffic } from "../harness/traffic.ts";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

async function upload(page: Page, name: string, text: string) {
  await page.getByLabel("File").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await page.getByRole("button", { name: "Upload and import" }).click();
  return panel(page, "Imports").getByRole("listitem", { name });
}

it("uploads another product's export, marks its days in the reports, and undoes it", async (t) => {
  const site = await Traffic.create();
  await site.visit([{ type: "pageview" }]);
  const page = await signIn(t, `/sites/${site.slug}/history`);
  const wrong = await upload(page, "<b>notes.csv", "name,visitors\n/,1\n");
  await wrong.getByText("has no header with the columns of one of Plausible's").waitFor();

  // Over a megabyte, so that it goes in pieces.
  const rows = `${daysAgo(5)},/old/,1,1\n${daysAgo(4)},/old,1,2\n`.repeat(30_000);
  const entry = await upload(
    page,
    "imported_pages.csv",
    `date,page,visitors,pageviews\n${rows}soon,/x,1,1\n`,
  );
  await entry.getByText("Days of totals: 2.").waitFor();
  await entry.getByText("Bad rows, left out: 1").click();
  await entry.getByText("line 60002: date: must be a date").waitFor();
  await expectAccessible(page);

  await follow(page, "Overview");
  await page.getByText("Imported from Plausible:").waitFor();
  await shows(tile(page, "Views"), "90,001");
  await shows(tile(page, "Real reads"), "–");
  assert.equal(await page.locator(".chart rect.shaded").count(), 1);
  await panel(page, "Pages").getByText("/old").waitFor();
  await panel(page, "Sources").getByText("Without 2 imported days").waitFor();
  await expectAccessible(page);
  await page.getByRole("link", { name: "See only the days since" }).click();
  await shows(tile(page, "Real reads"), "0");

  await page.goto(page.url().replace(/\?.*/, "/history"));
  await loaded(page);
  await entry.getByRole("button", { name: "Undo" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Undo" }).click();
  await entry.waitFor({ state: "detached" });
  await follow(page, "Overview");
  await shows(tile(page, "Views"), "1");
  assert.equal(await page.getByText("Imported").count(), 0);
});

it("shows views where imported totals have no visitors", async (t) => {
  const site = await Traffic.create();
  const page = await signIn(t, `/sites/${site.slug}/history`);
  await page.getByLabel("Product").selectOption("ga4");
  const rows = `${daysAgo(5)},Chad,7\n${daysAgo(5)},Peru,1200\n`;
  const entry = await upload(page, "countries.csv", `Date,Country,Views\n${rows}`);
  await entry.getByText("Days of totals: 1.").waitFor();

  await follow(page, "Overview");
  await shows(tile(page, "Visitors"), "–");
  await shows(page.locator(".tile.selected .figure"), "1,207");
  await panel(page, "Places").getByText("1,200").waitFor();
  assert.match(await panel(page, "Places").innerText(), /Views\s+Peru\s+1,200\s+Chad\s+7/);
});

it("says that another product's events tell nothing of reading", async (t) => {
  const site = await Traffic.create();
  const page = await signIn(t, `/sites/${site.slug}/history`);
  await page.getByLabel("Product").selectOption("goatcounter");
  const entry = await upload(page, "hits.csv", `2Path,Event,Session,Date\n/a,0,a1,${daysAgo(5)}T12:00:00Z\n`);
  await entry.getByRole("button", { name: "Undo" }).waitFor();

  await follow(page, "Overview");
  await shows(tile(page, "Views"), "1");
  const notice = page.getByText("Events imported from GoatCounter:");
  await notice.waitFor();
  await page.goto(`${page.url().replace(/\?.*/, "")}?from=${daysAgo(1)}&to=${daysAgo(1)}`);
  await shows(tile(page, "Views"), "0");
  assert.equal(await notice.count(), 0);
});
