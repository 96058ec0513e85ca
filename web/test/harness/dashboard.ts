// Someone at the dashboard, and what every test of it checks.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import axe from "axe-core";
import type { BrowserContextOptions, Locator, Page, Route } from "playwright-core";
import { newProfile, server } from "./shared.ts";

export const password = "a password for tests";

/** Returns a tab in which a request for anything outside `base`, or a breach of the page's policy, fails the test. */
export async function newTab(t: TestContext, base: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await (await newProfile(t, options)).newPage();
  const faults: string[] = [];
  page.on("request", (request) => {
    const url = request.url();
    if (![`${base}/`, "blob:", "data:"].some((start) => url.startsWith(start))) faults.push(url);
  });
  page.on("console", (message) => {
    if (/Content Security Policy|Trusted ?(Type|HTML)/i.test(message.text())) faults.push(message.text());
  });
  t.after(() => assert.deepEqual(faults, []));
  return page;
}

interface SignInOptions extends BrowserContextOptions {
  /** Makes the user a viewer of these sites. Left out, the user is an admin. */
  sites?: string[];
  /** Another name for the shared server. */
  base?: string;
}

/** Signs a new user in to the shared server, and returns their tab at `path` once it has loaded. */
export async function signIn(
  t: TestContext,
  path: string,
  { sites, base = server.url, ...options }: SignInOptions = {},
): Promise<Page> {
  const email = `${randomUUID().slice(0, 8)}@example.test`;
  await server.graphql("mutation($input: CreateUserInput!) { createUser(input: $input) { id } }", {
    input: { email, password, sites, role: sites ? "VIEWER" : "ADMIN" },
  });
  const page = await newTab(t, base, options);
  await page.goto(base + path);
  await enter(page, email);
  return page;
}

/** Fills in the sign-in form. */
export async function enter(page: Page, email: string, secret = password): Promise<void> {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(secret);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Account", exact: true }).waitFor();
  await loaded(page);
}

/** Waits until the view of this title, or any, has all of its data, and fails if some could not be had. */
export async function loaded(page: Page, title?: string): Promise<void> {
  await page.getByRole("heading", { level: 1, name: title, exact: true }).waitFor();
  await page.locator("main:not(:has([aria-busy=true]))").waitFor();
  assert.deepEqual(await page.getByRole("alert").allInnerTexts(), []);
}

/** Follows the first link with this exact text, and waits for the view that it opens. */
export async function follow(page: Page, name: string, title = name): Promise<void> {
  await page.getByRole("link", { name, exact: true }).first().click();
  await loaded(page, title);
}

export function panel(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

/** The figure of one of the totals. */
export function tile(page: Page, label: string): Locator {
  return page
    .locator(".tile", { has: page.getByLabel(`About: ${label}`, { exact: true }) })
    .locator(".figure");
}

/** Waits until the element has exactly this text. */
export function shows(element: Locator, expected: string): Promise<void> {
  return element.and(element.page().getByText(expected, { exact: true })).waitFor();
}

/** Clicks a button, and returns the text of the file that it saves. */
export async function saved(button: Locator): Promise<string> {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return text(await download.createReadStream());
}

/** Returns the lines of a table's CSV. */
export async function csvLines(page: Page, name: string): Promise<string[]> {
  const content = await saved(page.getByRole("button", { name: `Download CSV: ${name}`, exact: true }));
  return content.trim().split("\r\n");
}

/** Returns the name under which a table's CSV is saved. */
export async function csvName(page: Page, name: string): Promise<string> {
  const button = page.getByRole("button", { name: `Download CSV: ${name}`, exact: true });
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return download.suggestedFilename();
}

/** Hands the page's requests for one GraphQL operation to `handle`, until the returned function is called. */
export async function intercept(page: Page, operation: string, handle: (route: Route) => unknown) {
  const named = new RegExp(`(query|mutation) ${operation}[({]`);
  let active = true;
  await page.route("**/graphql", (route) =>
    active && named.test(`${route.request().postData()}`) ? handle(route) : route.fallback(),
  );
  return () => {
    active = false;
  };
}

/** Gives the page a clock that the test can move on. It loads the page again. */
export async function installClock(page: Page): Promise<void> {
  await page.clock.install();
  await page.reload();
  await loaded(page);
}

/** Moves the page's clock on in steps, until the element shows. A timer may be set only by a later answer. */
export async function elapseUntil(element: Locator, stepMs: number): Promise<void> {
  for (let steps = 0; steps < 100; steps++) {
    await element.page().clock.fastForward(stepMs);
    if (
      await element.waitFor({ timeout: 1000 }).then(
        () => true,
        () => false,
      )
    )
      return;
  }
  assert.fail(`${element} did not show`);
}

/** Lists axe-core's serious and critical findings, and whether the page scrolls sideways. */
export async function barriers(page: Page): Promise<string[]> {
  // A panel is dimmed while it waits for an answer.
  await page.locator("body:not(:has(.loaded[aria-busy=true]))").waitFor({ state: "attached" });
  if (!(await page.evaluate(() => "axe" in window))) {
    await page.evaluate(axe.source);
    // It may ask again while axe is at work.
    await page.evaluate(() => {
      const undimmed = new CSSStyleSheet();
      undimmed.replaceSync(".loaded { opacity: 1 !important; transition: none !important }");
      document.adoptedStyleSheets.push(undimmed);
    });
  }
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
  if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) findings.push("too wide");
  return findings.map((finding) => `${page.url()} ${finding}`);
}

export async function expectAccessible(page: Page): Promise<void> {
  assert.deepEqual(await barriers(page), []);
}

/** Serves one page at every path and host name until the test ends, and returns its port. */
export async function servePage(t: TestContext, html: () => string): Promise<number> {
  const listener = createServer((_, res) => res.setHeader("Content-Type", "text/html").end(html()));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close().closeAllConnections());
  return (listener.address() as AddressInfo).port;
}
