import {
  Columns,
  Empty,
  Link,
  Panel,
  Search,
  type SiteProps,
  Switch,
  siteHref,
  useFirst,
  useParam,
} from "../../parts/index.ts";
import { type Address, addressHref } from "../hosts.ts";
import type { ListDefinition } from "../lists/request.ts";
import { places, technology, useOverview } from "../overview/use-overview.tsx";
import { useQuestion } from "../question.ts";
import { ReportView } from "../report-view.tsx";
import { useListState } from "./list-state.ts";
import { PagesTable } from "./pages.tsx";
import { ScrollingTable } from "./scrolling.tsx";

const types: ListDefinition = { title: "Content types", dimensions: ["CONTENT_TYPE"] };
const arrivals: ListDefinition = { title: "Arrivals", dimensions: ["CHANNEL", "SOURCE", "CAMPAIGN"] };

const columnSets = [
  { value: "reading", label: "Reading" },
  { value: "scrolling", label: "Scrolling" },
  { value: "actions", label: "Actions" },
];

export function Content({ site }: SiteProps) {
  const question = useQuestion(site);
  const { grain, totals, panel } = useOverview(question, {
    pages: types,
    sources: arrivals,
    places,
    technology,
  });
  const { wholeSite } = question.registry;
  const listState = useListState();
  const sets = columnSets.filter(({ value }) => wholeSite || value !== "scrolling");
  const [asked] = useParam("columns");
  const set = sets.find(({ value }) => value === asked)?.value;
  const search = useParam("q")[0]?.trim() || undefined;
  const table = {
    ...{ question, search },
    first: useFirst("Pages", 10),
    hrefOf: (page: Address) => addressHref(site.slug, page, listState),
    empty: search ? (
      <Empty title="No page matches">Search looks at titles and paths.</Empty>
    ) : (
      <Empty title="No page was read in this range">
        {question.where.length > 0 ? "Try it without the filters." : "New visits show here within a minute."}
      </Empty>
    ),
  };
  return (
    <ReportView title="Content" question={question} compared={[grain]}>
      {totals}
      <Panel
        title="Pages"
        actions={
          <>
            {wholeSite && (
              <Link class="button quiet" href={siteHref(site.slug, "missing")}>
                What is missing
              </Link>
            )}
            <Search label="Search pages" param="q" />
            <Switch label="Columns" param="columns" options={sets} />
          </>
        }
      >
        {set === "scrolling" ? (
          <ScrollingTable {...table} />
        ) : (
          <PagesTable {...table} set={set === "actions" ? set : "reading"} />
        )}
      </Panel>
      <Columns>
        {panel("pages")}
        {panel("sources")}
        {panel("places")}
        {panel("technology")}
      </Columns>
    </ReportView>
  );
}
