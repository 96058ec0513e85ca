// An engagement site whose events a test writes itself, with no tracker.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { server } from "./shared.ts";

export const origin = "https://www.example.test";

export const firefox = "Mozilla/5.0 (X11; Linux x86_64; rv:142.0) Gecko/20100101 Firefox/142.0";

/** A beacon's event without its time and session. The path is that of the event before, unless it is given. */
type Step = { type: string; path?: string } & Record<string, unknown>;

export class Traffic {
  readonly slug = `t-${randomUUID().slice(0, 8)}`;
  private ts = Date.now() - 60_000;

  static async create(timeZone = "UTC"): Promise<Traffic> {
    const site = new Traffic();
    await server.graphql("mutation($input: CreateSiteInput!) { createSite(input: $input) { slug } }", {
      input: { slug: site.slug, origins: [origin], timeZone },
    });
    return site;
  }

  /** Stores a view of the home page at each of these times, each by a new visitor from Germany. */
  async viewsAt(times: number[]): Promise<void> {
    const event = { type: "pageview", path: "/", sessionId: "s", country: "DE", userAgent: firefox };
    await server.importEvents(
      this.slug,
      times.map((ts) => ({ ...event, ts, visitorId: randomUUID() })),
    );
    await server.rollup();
  }

  /** Stores one session of a new visitor, after all that went before. */
  async visit(
    steps: Step[],
    { country = "US", agent = firefox, ...envelope }: Record<string, unknown> = {},
  ): Promise<void> {
    let path = "/";
    const events = steps.map((step) => {
      path = step.path ?? path;
      return { ...step, path, ts: this.ts++, sessionId: "s" };
    });
    const response = await fetch(`${server.url}/api/telemetry/collect`, {
      method: "POST",
      headers: {
        Origin: origin,
        "CF-IPCountry": `${country}`,
        "User-Agent": `${agent}`,
      },
      body: JSON.stringify({
        schemaVersion: 1,
        site: this.slug,
        visitorId: randomUUID(),
        ...envelope,
        events,
      }),
    });
    assert.deepEqual(await response.json(), { success: true, accepted: steps.length });
  }
}

export const view = (path: string, more = {}) => ({
  type: "pageview",
  path,
  title: `About ${path.split("/").at(-1)}`,
  ...more,
});

export const share = (number: number, target: string) => ({
  type: "share",
  shareToken: token(number),
  target,
});

export const landing = (number: number, path: string) => [
  { type: "share_visit", path, shareToken: token(number) },
  view(path, { shareToken: token(number) }),
];

/** A share token that is told from others by its number. */
export const token = (number: number) => `${number}`.padStart(22, "t");
