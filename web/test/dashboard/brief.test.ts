import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { it } from "node:test";
import { addDays, today, weekStart } from "../../dashboard/time/days.ts";
import {
  enter,
  expectAccessible,
  loaded,
  newTab,
  panel,
  password,
  shows,
  signIn,
  tile,
} from "../harness/dashboard.ts";
import { newsroom } from "../harness/newsroom.ts";
import { server } from "../harness/shared.ts";

const monday = addDays(weekStart(today("UTC")), -7);
const title = "<img src=x> & <b>bold</b>";

const site = () =>
  newsroom(
    { author: "Ann", day: addDays(monday, -9), count: 1, finishing: 0 },
    { author: "Ann", day: addDays(monday, -1), count: 40, finishing: 10 },
    { author: "Ann", day: monday, count: 60, finishing: 12 },
    { author: "Bo", day: addDays(monday, 6), count: 45, finishing: 31, title },
    { author: "Bo", day: addDays(monday, 7), count: 3, finishing: 3, title },
  );

it("has the figures of the views that it links to, and prints without the dashboard", async (t) => {
  const slug = await site();
  const page = await signIn(t, `/sites/${slug}/brief`);
  await page.getByText("105 visitors came, up 163% on the week before.").waitFor();
  await expectAccessible(page);
  const figures = page.locator(".brief-figures > div");
  const [labels, texts] = [
    await figures.locator("dt").allInnerTexts(),
    await figures.locator("a").allInnerTexts(),
  ];
  assert.deepEqual(texts, ["105", "105", "43", "43", "0", "0"]);

  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator("button:visible, nav:visible").count(), 0);
  await page.emulateMedia({ media: "screen" });

  await figures.getByRole("link").first().click();
  await loaded(page, "Overview");
  for (const [index, label] of labels.entries()) await shows(tile(page, label), `${texts[index]}`);
  await page.goBack();
  await panel(page, "Finished most").getByText("31 finishes in 45 views (69%).").waitFor();
  await panel(page, "Finished most").getByRole("link", { name: title }).click();
  await loaded(page, title);
  for (const [label, figure] of Object.entries({ Finishes: "31", Views: "45", "Finish rate": "69%" })) {
    await shows(tile(page, label), figure);
  }
});

it("lets an invited editor subscribe a webhook, and shows what became of a test", async (t) => {
  const slug = await site();
  const email = `${slug}@example.test`;
  const admin = await signIn(t, "/settings/users");
  await admin.getByRole("button", { name: "Add a user" }).click();
  await admin.getByRole("dialog").getByLabel("Email").fill(email);
  await admin.getByRole("radio", { name: /^Editor/ }).check();
  await admin.getByLabel(slug, { exact: true }).check();
  await admin.getByRole("button", { name: "Add the user" }).click();

  const page = await newTab(t, server.url);
  await page.goto(await admin.locator("dialog pre").innerText());
  await page.getByText(`For ${email}.`).waitFor();
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
  await loaded(page, "Sites");
  await page.context().clearCookies();
  await page.goto(`${server.url}/sites/${slug}/brief`);
  await enter(page, email);

  const receiver = createServer().listen(0, "127.0.0.1");
  await once(receiver, "listening");
  t.after(() => receiver.close().closeAllConnections());
  await page.getByRole("button", { name: "Add a recipient" }).click();
  await page.getByLabel("By", { exact: true }).selectOption("WEBHOOK");
  await page.getByLabel("URL").fill("hooks.example.test");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("URL: must be an address").waitFor();
  await page.getByLabel("URL").fill(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}/hook`);
  await page.keyboard.press("Enter");
  const key = Buffer.from((await page.locator("dialog pre").innerText()).replace("whsec_", ""), "base64");
  await page.keyboard.press("Escape");

  const arrived = once(receiver, "request");
  await page.getByRole("button", { name: "Send a test" }).click();
  const [request, response] = await arrived;
  const [body, { headers }] = [await text(request), request];
  response.writeHead(404).end();
  const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
  assert.equal(
    headers["webhook-signature"],
    `v1,${createHmac("sha256", key).update(signed).digest("base64")}`,
  );
  assert.deepEqual(JSON.parse(body).summary, await page.locator(".brief-summary p").allInnerTexts());
  await panel(page, "Recipients")
    .getByText(/Failed just now.*status 404/)
    .waitFor();
  await expectAccessible(page);
});
