import type { ComponentChildren } from "preact";
import { Ignoring } from "../../filters/ignoring.tsx";
import { useFilters } from "../../filters/use-filters.ts";
import {
  Badge,
  Columns,
  Empty,
  Loaded,
  Menu,
  Outbound,
  Panel,
  type Site,
  type SiteProps,
  siteHref,
  useRoute,
  words,
} from "../../parts/index.ts";
import { PageCrawlers } from "../ai/crawlers.tsx";
import { ReadersSent } from "../ai/readers-sent.tsx";
import { Scrolling } from "../content/content.gen.ts";
import { useListState } from "../content/list-state.ts";
import { scrollingReason, scrollingScope } from "../content/scrolling.tsx";
import { type Address, addressFilters, addressIn, addressText, hasHosts } from "../hosts.ts";
import { List } from "../lists/list.tsx";
import { List as ListQuery } from "../lists/lists.gen.ts";
import { Covered, RetainedDays } from "../lists/notes.tsx";
import type { ListDefinition } from "../lists/request.ts";
import { places, technology, useOverview } from "../overview/use-overview.tsx";
import { ByAge, Byline, usePostByAge } from "../posts/by-age.tsx";
import { useQuestion } from "../question.ts";
import { ReportView } from "../report-view.tsx";
import { horizon, useReport } from "../reports.ts";
import type { TreeScope } from "../shares/branch.tsx";
import { filteredChains, Trees, useTrees } from "../shares/trees.tsx";
import { Depth, EngagedTime, type Totals } from "./reading.tsx";

const arrivals: ListDefinition = {
  title: "Arrivals",
  dimensions: ["CHANNEL", "SOURCE", "CAMPAIGN"],
  help: "Where the sessions of this page's readers came from, whichever page they began on.",
};
const before: ListDefinition = {
  title: "Came from",
  dimensions: ["PREVIOUS_PAGE"],
  help: "The page that its readers viewed just before, and how many began their session here.",
};
const after: ListDefinition = {
  title: "Went on to",
  dimensions: ["NEXT_PAGE"],
  help: "The page that its readers viewed next, and how many left from here.",
};

const targets: ListDefinition[] = [
  { title: "CTA clicks", dimensions: ["CTA_TARGET"], count: "actions" },
  { title: "Downloads", dimensions: ["DOWNLOAD_TARGET"], count: "actions" },
  { title: "Outbound clicks", dimensions: ["OUTBOUND_TARGET"], count: "actions" },
];

const hostOptions = ({ hosts }: Site) => [
  { value: "", label: "All hosts" },
  ...hosts.map((value) => ({ value, label: value })),
];

/** Where a page can be opened. Anyone can send a host, so only the site's own origins are linked to. */
function urlOf({ origins }: Site, { path, host }: Address): string | undefined {
  const origin = origins.find((origin) => !host || origin.replace(/^.*\/\/|:\d+$/g, "") === host);
  return origin && path.startsWith("/") ? origin + path : undefined;
}

export function Page({ site }: SiteProps) {
  const address = addressIn(useRoute().params);
  const { path, host } = address;
  const about = addressFilters(address);
  const { filters } = useFilters();
  const question = useQuestion(site, { about });
  const { range } = question;
  const { wholeSite } = question.registry;
  const lists = {
    ...(wholeSite && { pages: before, campaigns: after }),
    sources: arrivals,
    places,
    technology,
  };
  const { grain, totals, panel } = useOverview(question, lists);
  const { days, ignored, variables } = scrollingScope(question);
  const scrolling = useReport(Scrolling, { ...variables, bands: true }, { skip: !days || !wholeSite });
  const row = scrolling.data?.contentPerformance.rows.find((row) => row.path === path);
  // The scrolling report knows only the path's latest title, which may be another host's.
  const titled = useReport(
    ListQuery,
    {
      slug: site.slug,
      range: range.days,
      where: about,
      by: host === undefined ? ["PAGE"] : ["PAGE", "HOST"],
    },
    { skip: host === undefined && wholeSite },
  );
  const title = (titled.data?.explore.rows[0] ?? (host === undefined ? row : undefined))?.title;
  const post = usePostByAge(site, address, filters);
  const url = urlOf(site, address);

  const lede = (
    <>
      <Byline site={site} query={post} />
      {url ? <Outbound url={url}>{addressText(address)}</Outbound> : addressText(address)}{" "}
      {row && <Badge>{words(row.contentType)}</Badge>}
    </>
  );
  const steps = (draw: (totals: Totals) => ComponentChildren) => (
    <Covered question={question} days={days}>
      <Ignoring filters={ignored} reason={scrollingReason}>
        <Loaded query={scrolling} height={260}>
          {({ contentPerformance: { totals } }) => totals && draw(totals)}
        </Loaded>
      </Ignoring>
    </Covered>
  );
  return (
    <ReportView
      title={title || addressText(address)}
      actions={hasHosts(site) && <Menu label="Host" param="host" options={hostOptions(site)} />}
      {...{ lede, question }}
      compared={[grain]}
      back={{ label: "All pages", href: siteHref(site.slug, "content", useListState()) }}
    >
      {totals}
      <ByAge query={post} />
      {wholeSite ? (
        <Columns of={3}>
          {panel("sources")}
          {panel("pages")}
          {panel("campaigns")}
        </Columns>
      ) : (
        panel("sources")
      )}
      {wholeSite && (
        <>
          <Columns>
            <Panel
              title="How far they scroll"
              help="The distinct visitors who scrolled to each point in the page's text, however fast, out of all who opened it."
            >
              {steps((totals) => (
                <Depth totals={totals} />
              ))}
            </Panel>
            <Panel
              title="How long they stay"
              help="A reading is all the time that one session spent on the page in one day, while it was in front of the reader and they were active."
            >
              {steps((totals) => (
                <EngagedTime totals={totals} />
              ))}
            </Panel>
          </Columns>
          <Columns>
            <PageCrawlers question={question} />
            <ReadersSent question={question} />
          </Columns>
        </>
      )}
      <Columns>
        {panel("places")}
        {panel("technology")}
      </Columns>
      <Columns of={3}>
        {targets.map((list) => (
          <List key={list.title} question={question} list={list} />
        ))}
      </Columns>
      {wholeSite && (
        <Panel
          title="How it was passed on"
          note={filters.length > 0 && filteredChains}
          help="The shares of this page, each with all that followed from it."
        >
          {range.days.from < site.horizon ? (
            <Empty title="Chains do not reach back this far">
              {horizon(site, "Chains").reason} <RetainedDays question={question} />.
            </Empty>
          ) : (
            <PageTrees
              scope={{
                slug: site.slug,
                range: range.days,
                where: [...about.slice(1), ...filters],
                sharedPath: path,
              }}
              site={site}
            />
          )}
        </Panel>
      )}
    </ReportView>
  );
}

function PageTrees({ site, scope }: SiteProps & { scope: TreeScope }) {
  return <Trees site={site} scope={scope} query={useTrees(scope, 5)} />;
}
