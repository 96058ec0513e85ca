// What a view says of its page: its facts, its length and its status.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { it, type TestContext } from "node:test";
import type { PageFacts } from "../../tracker/api.ts";
import { navigationEntries, Reader, visit } from "../harness/reader.ts";
import { itInChromium, newProfile } from "../harness/shared.ts";
import { reading, Site } from "../harness/site.ts";
import { generators, jsonLd, named, property } from "./generators.ts";

for (const [generator, { head, body, page }] of Object.entries(generators)) {
  it(`reads a post as ${generator} writes it`, async (t) => {
    const { site, reader } = await visit(t, { head, body });
    await reader.send();
    const [view] = await site.expect(["pageview /post"]);
    assert.deepEqual([view?.page, view?.words], [page, 300]);
  });
}

/** Opens a page for each body, and returns the views by the same names. */
async function viewsOf(t: TestContext, bodies: Record<string, string>) {
  const names = Object.keys(bodies);
  const body = (path: string) => bodies[names[Number(path.slice(1))] ?? ""] ?? "";
  const { site, reader, page } = await visit(t, { body }, "/0");
  for (let i = 1; i < names.length; i++) {
    await reader.send();
    await page.goto(site.url(`/${i}`));
  }
  await reader.send();
  const views = await site.expect(
    names.map((_, i) => `pageview /${i}`),
    reading,
  );
  return new Map(names.map((name, i) => [name, views[i]]));
}

const article = (fields: object) => jsonLd({ "@type": "NewsArticle", ...fields });
const numbered = (count: number, text: string) => Array.from({ length: count }, (_, i) => `${i} ${text}`);

const markup: Record<string, [html: string, facts: PageFacts | undefined]> = {
  "authors as text, nodes and references": [
    jsonLd([
      null,
      {
        "@type": "TechArticle",
        author: ["A", { name: "B" }, { "@id": "#c" }, "#d", { "@id": "#none" }, null, "A"],
      },
      { "@id": "#c", name: "C" },
    ]) + jsonLd({ "@id": "#d", name: "D" }),
    { authors: ["A", "B", "C", "D"] },
  ],
  "broken JSON before a sound one": [
    `<script type="application/ld+json">{"@type": "Article",}</script>${article({ author: "A" })}`,
    { authors: ["A"] },
  ],
  "Open Graph for what JSON-LD lacks": [
    article({ author: { name: "A" }, keywords: " " }) +
      property("article:author", "B") +
      property("article:tag", "T"),
    { authors: ["A"], topics: ["T"] },
  ],
  "an address as Open Graph's author": [
    property("article:author", "https://other.test/a") + named("author", "A"),
    { authors: ["A"] },
  ],
  "Parse.ly's tags": [
    named("parsely-author", "A") +
      named("parsely-author", "B") +
      named("parsely-section", "S") +
      named("parsely-tags", "t, u") +
      named("parsely-pub-date", "2026-01-02T03:04:05Z"),
    { authors: ["A", "B"], section: "S", topics: ["t", "u"], publishedAt: "2026-01-02T03:04:05Z" },
  ],
  "Dogear's own tags over the rest": [
    article({ author: "X", articleSection: "X", keywords: "x", datePublished: "2020-01-01" }) +
      named("dogear:author", "A") +
      named("dogear:section", "S") +
      named("dogear:tags", "t,u") +
      named("dogear:published_time", "2026-01-02"),
    { authors: ["A"], section: "S", topics: ["t", "u"], publishedAt: "2026-01-02" },
  ],
  "a time with no zone": [article({ datePublished: "2026-01-02 23:30:00" }), { publishedAt: "2026-01-02" }],
  "a list of posts": [["A", "B", "C"].map((author) => article({ author })).join(""), undefined],
  "no article": [
    `${jsonLd({ "@type": "JobPosting", datePublished: "2026-01-02" })}<time datetime="2026-01-02"></time>`,
    undefined,
  ],
  "more than a beacon holds": [
    article({
      author: numbered(500, "語".repeat(90)),
      keywords: ["x".repeat(70_000), ...numbered(500, "語".repeat(90))],
    }),
    { authors: numbered(10, "語".repeat(90)), topics: numbered(30, "語".repeat(90)) },
  ],
};

it("reads each kind of markup, in its order", async (t) => {
  const cases = Object.entries(markup);
  const views = await viewsOf(t, Object.fromEntries(cases.map(([name, [html]]) => [name, html])));
  for (const [name, [, facts]] of cases) assert.deepEqual(views.get(name)?.page, facts, name);
});

it("counts the words that are shown, also in scripts without spaces", async (t) => {
  const counts = {
    "<p>One</p><p>two — <b>th</b>ree, isn't 5</p><script>let a, b</script><p hidden>no</p>": 5,
    "<nav>Not these</nav><div data-telemetry-content>Один два 한국어 단어</div>": 4,
    [`${"今天天气很好。".repeat(10)} Dogear`]: 31,
    ["これはペンですね".repeat(10)]: 40,
    ["ภาษาไทยง่ายมากๆ".repeat(10)]: 30,
    "<canvas></canvas>": undefined,
  };
  const views = await viewsOf(t, Object.fromEntries(Object.keys(counts).map((html) => [html, html])));
  for (const [html, words] of Object.entries(counts)) assert.equal(views.get(html)?.words, words, html);
});

it("waits for the body if it runs first, in a tab in the background too", async (t) => {
  // A script that is slow to come holds the parser back.
  const slow = createServer();
  await once(slow.listen(0, "127.0.0.1"), "listening");
  t.after(() => slow.close().closeAllConnections());
  const site = await Site.create(t, {
    blocking: true,
    head: '<script>Object.defineProperty(document, "hidden", { value: true })</script>',
    body: `<script src="http://127.0.0.1:${(slow.address() as AddressInfo).port}/"></script>
      ${article({ author: "A" })}<article>Three words here</article>`,
  });
  const reader = await Reader.create(t);
  const asked = once(slow, "request");
  await reader.page.goto(site.url("/post"), { waitUntil: "commit" });
  const [, response] = await asked;
  await reader.page.waitForFunction(() => window.dogear);
  await reader.wait(5000);
  response.end();
  await reader.page.waitForLoadState();
  await reader.send();

  const [view] = await site.expect(["pageview /post"]);
  assert.deepEqual([view?.page, view?.words], [{ authors: ["A"] }, 3]);
});

it("reads each route anew, and credits none with what another left behind", async (t) => {
  const head =
    article({ articleSection: "First" }) +
    named("author", "A") +
    property("article:published_time", "2026-01-01");
  const { site, reader, page } = await visit(t, { head, body: "<article>One</article>" });
  const route = (path: string, change = "") =>
    page.evaluate(`history.pushState(null, "", "${path}"); ${change}`);
  const setDate = (date: string) =>
    `document.title = "${date}"; document.querySelector("[property]").content = "${date}"`;

  await reader.send();
  await route("/untouched");
  await reader.send();
  await route("/post");
  await reader.send();
  // The author's tag stays as it is, and the router draws a second late.
  await route(
    "/second",
    `setTimeout(() => { ${setDate("2026-02-02")}; document.querySelector("article").append(" two") }, 1000)`,
  );
  await reader.send();
  await route("/skipped", setDate("2026-03-03"));
  await route("/after-skipped");
  await reader.send();

  const paths = ["/post", "/untouched", "/post", "/second", "/skipped", "/after-skipped"];
  const views = await site.expect(
    paths.map((path) => `pageview ${path}`),
    reading,
  );
  const first = { authors: ["A"], section: "First", publishedAt: "2026-01-01" };
  assert.deepEqual(
    views.map(({ page, words }) => [page, words]),
    [
      [first, 1],
      [undefined, 1],
      [first, 1],
      [{ authors: ["A"], publishedAt: "2026-02-02" }, 2],
      [undefined, undefined],
      [undefined, 2],
    ],
  );
});

it("gives the browser's status to the page that was loaded, and a tag's to its own route", async (t) => {
  const { site, reader, page } = await visit(t, { head: navigationEntries, status: 404 }, "/missing");
  await page.evaluate(() => history.pushState(null, "", "/found"));
  await reader.send();
  await page.evaluate(
    (tag) => {
      history.pushState(null, "", "/gone");
      document.head.insertAdjacentHTML("beforeend", tag);
    },
    named("dogear:status", "410"),
  );
  await reader.send();
  await page.evaluate(() => history.pushState(null, "", "/found"));
  await reader.send();

  const views = await site.expect(
    ["pageview /missing", "pageview /found", "pageview /gone", "pageview /found"],
    reading,
  );
  assert.deepEqual(
    views.map(({ status }) => status),
    [404, undefined, 410, undefined],
  );
});

it("believes a tag that says 404 on a page that was served as 200", async (t) => {
  const body = (path: string) => (path === "/post" ? "" : named("dogear:status", "404"));
  const { site, reader, page } = await visit(t, { head: navigationEntries, body });
  await page.goto(site.url("/missing"));
  await reader.send();
  const views = await site.expect(["pageview /post", "pageview /missing"]);
  assert.deepEqual(
    views.map(({ status }) => status),
    [200, 404],
  );
});

interface TraceEvent {
  name: string;
  /** Microseconds of the thread's own time. */
  tdur?: number;
  args?: { data?: { url?: string } };
}

/** Reads a page of 20,000 words to its end, and returns the milliseconds of the tracker's longest task. */
async function longestTask(t: TestContext): Promise<number> {
  const paragraph = `<p>${'Eight <em>plain</em> words and <a href="/a">one</a> more link here. '.repeat(10)}</p>`;
  const site = await Site.create(t, {
    head: generators.yoast?.head,
    body: `<article>${paragraph.repeat(250)}</article>`,
  });
  const page = await (await newProfile(t)).newPage();
  const session = await page.context().newCDPSession(page);
  const trace: TraceEvent[] = [];
  session.on("Tracing.dataCollected", ({ value }) => trace.push(...(value as unknown as TraceEvent[])));
  await session.send("Tracing.start", { traceConfig: { includedCategories: ["devtools.timeline"] } });

  await page.goto(site.url("/post"));
  const [view] = await site.expect(["pageview /post"], reading);
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  const depths = [25, 50, 75, 100].map((depth) => `read_depth /post ${depth}`);
  await site.expect(["pageview /post", ...depths], ["engaged_time"]);
  const traced = new Promise((resolve) => session.once("Tracing.tracingComplete", resolve));
  await session.send("Tracing.end");
  await traced;

  assert.equal(view?.words, 20_000);
  const runs = trace.filter(({ args }) => args?.data?.url === site.url("/t.js", "stats.example.test"));
  const longest = ["EvaluateScript", "FunctionCall"].map((name) => {
    const ms = Math.max(...runs.filter((run) => run.name === name).map(({ tdur = 0 }) => tdur)) / 1000;
    assert(ms > 0, `the trace has no ${name}`);
    t.diagnostic(`longest ${name}: ${ms} ms`);
    return ms;
  });
  return Math.max(...longest);
}

itInChromium("makes no long task on a page of 20,000 words", async (t) => {
  // A virtual machine charges its own stalls to the running thread. A slow tracker is slow on every load.
  const loads: number[] = [];
  while (loads.length < 3 && Math.min(...loads) >= 50) loads.push(await longestTask(t));
  assert(Math.min(...loads) < 50, `the longest tasks took ${loads.join(", ")} ms`);
});
