// The one server and the one browser that all tests share: Chromium, or Firefox under DOGEAR_TEST_BROWSER=firefox.
// Tests stay apart by each having their own site and their own browser profiles.

import assert from "node:assert/strict";
import { after, it, type TestContext } from "node:test";
import type { BrowserContext, BrowserContextOptions } from "playwright-core";
import { launchChromium } from "./chromium.ts";
import { launchFirefox } from "./firefox.ts";
import { startServer } from "./server.ts";

export const inFirefox = process.env.DOGEAR_TEST_BROWSER === "firefox";

/** For a test that starts a Chromium of its own, and so has nothing to add to a run in Firefox. */
export const itInChromium = (name: string, test: (t: TestContext) => Promise<void>) =>
  inFirefox || it(name, test);

export const browser = await (inFirefox ? launchFirefox() : launchChromium());
export const server = await startServer(
  ...["--demo", "--demo-days", "2", "--webhook-networks", "127.0.0.1"],
).catch(async (error) => {
  await browser.close();
  throw error;
});

after(async () => {
  await browser.close();
  await server.stop();
});

/** Firefox reports these as it does uncaught errors, though nothing is thrown. */
const firefoxNotice = /^(Cookie “|Cross-Origin Request Blocked|Content-Security-Policy)/;

/** Returns a profile with no cookies or storage. An uncaught error in any of its pages fails the test. */
export async function newProfile(t: TestContext, options?: BrowserContextOptions): Promise<BrowserContext> {
  const profile = await browser.newContext({
    viewport: { width: 1200, height: 1000 },
    ...options,
  });
  const errors: Error[] = [];
  profile.on("weberror", (report) => {
    if (!firefoxNotice.test(report.error().name + report.error().message)) errors.push(report.error());
  });
  // tsx wraps named functions in this helper, also those that a test hands to a page.
  await profile.addInitScript("globalThis.__name = (fn) => fn");
  t.after(async () => {
    await profile.close();
    assert.deepEqual(errors, []);
  });
  return profile;
}
