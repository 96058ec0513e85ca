// The table of pages, by how they were read or by what was done on them.

import type { ComponentChildren } from "preact";
import { metricOf } from "../../filters/registry.ts";
import { allRows, type Column, Empty, Loaded, maxFirst, Table, useParam } from "../../parts/index.ts";
import { useCredit, useMostCredited } from "../credit/use-credit.ts";
import { type Address, pageDimensions } from "../hosts.ts";
import { changeColumn, metricColumn } from "../lists/columns.tsx";
import { Covered, HostsJoined, NoChange } from "../lists/notes.tsx";
import { ordering, SetAside } from "../lists/order.tsx";
import { PageName } from "../lists/row-name.tsx";
import type { Row } from "../lists/rows.ts";
import { compareFor, daysFor, type Question } from "../question.ts";
import { useReport } from "../reports.ts";
import { Pages } from "./content.gen.ts";

export interface PagesProps {
  question: Question;
  search?: string;
  first: number;
  hrefOf(page: Address): string;
  empty: ComponentChildren;
}

/** The metrics after the visitors, each with the screens that have room for it. The download has both sets. */
const sets: Record<"reading" | "actions", Record<string, Column<Row>["only"]>> = {
  reading: {
    views: "widest",
    realReads: "widest",
    realReadRate: "wide",
    finishes: "widest",
    finishRate: undefined,
    medianEngagedSeconds: "wide",
  },
  actions: {
    shares: undefined,
    ctaClicks: "wide",
    downloads: "wide",
    outboundClicks: "widest",
  },
};
const hostColumn: Column<Row> = { label: "Host", only: "csv", value: ({ keys }) => keys[1] };
/** The name of the sort by credit, as released URLs have it. */
const byCredit = "conversions";
const names = Object.values(sets).flatMap(Object.keys);

export function PagesTable({
  question,
  search,
  first,
  hrefOf,
  empty,
  set,
}: PagesProps & { set: keyof typeof sets }) {
  const { site, registry, params, range, where } = question;
  const [sort = "", setSort] = useParam("sort");
  const visitors = metricOf(registry, "visitors");
  const sorted = names.includes(sort) ? metricOf(registry, sort) : visitors;
  const days = daysFor(question, ["PAGE"]);
  const by = pageDimensions(site, days);
  const { compare, problem } = compareFor(question, by);
  const variables = {
    slug: site.slug,
    range: days ?? range.days,
    by,
    where,
    compare,
    search,
    ...ordering(sorted, params),
  };
  const ranked = sort === byCredit && registry.wholeSite;
  const top = useMostCredited(question, "PAGE", days, ranked);
  const asked = top.filter ? { where: [...where, top.filter], first: maxFirst } : { first };
  const query = useReport(Pages, { ...variables, ...asked }, { skip: !days || top.query.loading });
  const credit = useCredit(question, "PAGE", query.data?.explore.rows, days?.from);
  const ordered = (rows: Row[]) =>
    ranked ? rows.toSorted((a, b) => (b.metrics.credit ?? 0) - (a.metrics.credit ?? 0)) : rows;

  const room = (name: string) => (name === sort ? undefined : name in sets[set] ? sets[set][name] : "csv");
  const columns: Column<Row>[] = [
    {
      label: "Page",
      fill: true,
      value: ({ keys }) => keys[0],
      cell: ({ keys: [path = "", host], title }) => (
        <PageName {...{ title, path, host }} href={hrefOf({ path, host })} />
      ),
    },
    ...(by.includes("HOST") ? [hostColumn] : []),
    { label: "Title", only: "csv", value: (row) => row.title },
    metricColumn(visitors),
    ...(compare ? [changeColumn(visitors, set === "actions" ? "widest" : "wide")] : []),
    ...names.map((name) => metricColumn(metricOf(registry, name), room(name))),
  ];
  if (registry.wholeSite) {
    columns.push({
      ...credit.column,
      order: byCredit,
      only: ranked ? undefined : set === "actions" ? "wide" : "csv",
    });
  }
  return (
    <Covered question={question} days={days}>
      <HostsJoined question={question} days={days} />
      <Loaded query={{ ...credit.beside(query), variables }} height={600}>
        {({ explore: { rows, pageInfo, setAside } }) => (
          <>
            {top.filter && <p class="note">Only the pages with the most credit are listed.</p>}
            <SetAside metric={sorted} rows={setAside} />
            {!compareFor(question, []).problem && <NoChange problem={problem} />}
            <Table<Row>
              name="Pages"
              columns={columns}
              rows={ordered(credit.shown(rows)).slice(0, first)}
              empty={setAside > 0 ? <Empty title="No page has enough views" /> : empty}
              paged={{
                order: ranked ? byCredit : sorted.name,
                onOrder: setSort,
                hasMore: pageInfo.hasNextPage || rows.length > first,
                all: async () =>
                  ordered(await credit.all(await allRows(Pages, variables, (site) => site.explore))),
              }}
            />
          </>
        )}
      </Loaded>
    </Covered>
  );
}
