// Real Chromium, able to reach loopback and nothing else.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { type Browser, chromium } from "playwright-core";

/** The server takes headless Chromium's own user agent for a bot's. */
const userAgent =
  "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

const flags = [
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // A profile's own user agent would not reach the beacon of a page that is closing.
  `--user-agent=${userAgent}`,
  "--no-proxy-server",
  "--disable-gpu",
  "--disable-quic",
  "--autoplay-policy=no-user-gesture-required",
];

const featuresOff = [
  // Each profile's window would load these as pages, at a second of CPU.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
  // The flag replaces Playwright's own, which turns these off.
  ...[
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "PaintHolding",
  ],
  ...[
    "ThirdPartyStoragePartitioning",
    "BlockOriginHeaderModificationOnRedirect",
    "AvoidCorsURLLoaderRestartOnRedirect",
  ],
  ...[
    "DialMediaRouteProvider",
    "GlobalMediaControls",
    "MediaRouter",
    "LensOverlay",
    "AimEnabled",
    "Translate",
  ],
  ...["OptimizationHints", "NetworkTimeServiceQuerying"],
];

function executable(): string {
  const path = process.env.DOGEAR_TEST_CHROMIUM;
  assert(path, "set DOGEAR_TEST_CHROMIUM to the path of Chromium, or run `make test`");
  return path;
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: executable(),
    args: [...flags, `--disable-features=${featuresOff.join()}`],
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
  });
}

/**
 * Opens `url` in a Chromium that nothing drives, until the test ends. Under Playwright no page is
 * ever prerendered, and every tab is visible and focused; here the page has to play the reader itself.
 */
export async function openUndriven(t: TestContext, url: string): Promise<void> {
  const profile = await mkdtemp(join(tmpdir(), "dogear-chromium-"));
  const child = spawn(executable(), [
    ...flags,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    "--headless",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-popup-blocking",
    `--user-data-dir=${profile}`,
    url,
  ]);
  child.stdout.resume();
  child.stderr.resume();
  // Its helper processes hold the same pipes, so "close" means that none still writes to the profile.
  const closed = once(child, "close");
  t.after(async () => {
    child.kill("SIGTERM");
    await closed;
    await rm(profile, { recursive: true, force: true });
  });
}
