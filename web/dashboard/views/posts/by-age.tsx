// On a page's view: the post's first two weeks, against its peers.

import { type Filter, onlyValue } from "../../filters/filter.ts";
import {
  Chart,
  count,
  Loaded,
  longDay,
  Panel,
  plural,
  type Query,
  type Series,
  type Site,
  type SiteOf,
  Switch,
  useParam,
  useSiteQuery,
  useWorkspace,
} from "../../parts/index.ts";
import type { Address } from "../hosts.ts";
import { byline, everyMinute, publishedOn } from "./post.tsx";
import { type AtAge, PostByAge, type PostByAgeData, type PostGap } from "./posts.gen.ts";
import { age, peersHelp, rounded, Standing } from "./standing.tsx";

type Answer = Query<SiteOf<PostByAgeData>>;
type Metric = "views" | "finishes";

/** A filter on this one page would leave it no peers. */
export function usePostByAge({ slug }: Site, { path, host }: Address, filters: Filter[]): Answer {
  const { wholePages } = useWorkspace();
  const where = filters.filter((filter) => filter.dimension !== "PAGE" || onlyValue(filter) !== path);
  return useSiteQuery(
    PostByAge,
    { slug, path, host, where },
    { ...everyMinute, skip: !wholePages || !path.startsWith("/") },
  );
}

/** Who wrote it and when, for under the page's title. */
export function Byline({ site, query }: { site: Site; query: Answer }) {
  const post = query.data?.postByAge.post;
  if (!post) return null;
  const day = publishedOn(site, post);
  const facts = [byline(post) && `By ${byline(post)}`, post.section, day && longDay(day)];
  return <bdi>{facts.filter(Boolean).join(" · ")}. </bdi>;
}

const gaps: Record<PostGap, string | undefined> = {
  UNDATED: undefined,
  FUTURE: "Its date is still to come, so it is not compared with other posts by age.",
  TOO_EARLY: "It is not compared with other posts by age, since the views of its first days are not stored.",
};

const options = [
  { value: "views", label: "Views" },
  { value: "finishes", label: "Finishes" },
];

export function ByAge({ query }: { query: Answer }) {
  const metric = useParam("by-age")[0] === "finishes" ? "finishes" : "views";
  const gap = query.data?.postByAge.gap;
  // Most pages are no new posts, so no room is kept for it.
  if (!query.data && !query.error) return null;
  if (gap) return gaps[gap] ? <p class="note">{gaps[gap]}</p> : null;
  return (
    <Panel
      title="Against other posts"
      help={peersHelp}
      actions={<Switch label="Compare" param="by-age" options={options} />}
    >
      <Loaded query={query}>{({ postByAge }) => <Curve {...postByAge} metric={metric} />}</Loaded>
    </Panel>
  );
}

function Curve({ points, stepHours, metric }: { points: AtAge[]; stepHours: number; metric: Metric }) {
  const latest = points.at(-1) as AtAge;
  const { count: own, lower, median, upper } = latest[metric];
  const of = (key: "count" | "lower" | "median" | "upper") => points.map((point) => point[metric][key]);
  const peers: Series[] = [
    { label: "Median of its peers", tone: "previous", values: of("median") },
    { label: "Their middle half", tone: "band", values: of("upper"), from: of("lower") },
  ];
  const name = (key: string) =>
    stepHours > 1 && Number(key) % 24 === 0 ? plural(Number(key) / 24, "day") : age({ hours: Number(key) });
  const keys = points.map(({ hours }) => `${Math.round(hours * 100) / 100}`);
  return (
    <>
      <p class="finding">
        <Standing of={latest[metric]} /> {count(own)} {metric} in its first {age(latest)}.{" "}
        {median !== null && lower !== null && upper !== null
          ? `The median of ${plural(latest.peers, "peer")} is ${rounded(median)}, and their middle half had ${rounded(lower)} to ${rounded(upper)}.`
          : "A comparison needs five other posts that have been as old."}
      </p>
      <Chart
        days={keys}
        scale={{ label: "Age in hours", name }}
        series={[
          { label: `This post's ${metric}`, values: of("count") },
          ...(of("median").some((value) => value !== null) ? peers : []),
        ]}
      />
    </>
  );
}
