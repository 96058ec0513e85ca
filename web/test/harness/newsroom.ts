// A site with two authors, whose posts were read on days of a test's choosing.

import { randomUUID } from "node:crypto";
import { server } from "./shared.ts";
import { firefox, Traffic } from "./traffic.ts";

export interface Readers {
  author: string;
  /** As YYYY-MM-DD. */
  day: string;
  count: number;
  finishing: number;
  title?: string;
}

/** Returns the slug of a new site, on which each author has the one post /AUTHOR. */
export async function newsroom(...groups: Readers[]): Promise<string> {
  const { slug } = await Traffic.create();
  const lines = groups.flatMap(({ author, day, count, finishing, title = `A post by ${author}` }) =>
    Array.from({ length: count }, (_, index) => {
      const ts = Date.parse(day) + index;
      const reader = {
        visitorId: randomUUID(),
        sessionId: "s",
        path: `/${author}`,
        userAgent: firefox,
        country: "DE",
      };
      return [
        { ...reader, ts, type: "pageview", title, page: { authors: [author], publishedAt: "2020-01-01" } },
        { ...reader, ts: ts + 1000, type: "read_depth", depth: 100 },
        { ...reader, ts: ts + 2000, type: "engaged_time", engagedMs: index < finishing ? 30_000 : 1000 },
      ];
    }),
  );
  await server.importEvents(slug, lines.flat());
  await server.rollup();
  return slug;
}
