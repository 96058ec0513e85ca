import { dimensionOf, inCurrency, type MetricInfo } from "../../filters/registry.ts";
import {
  allRows,
  type Column,
  Empty,
  Icon,
  Loaded,
  Panel,
  type SiteProps,
  Table,
  Tiles,
  useFirst,
  useParam,
} from "../../parts/index.ts";
import { takesCredit, whereItHappened } from "../credit/scope.ts";
import { useCredit } from "../credit/use-credit.ts";
import { LeftOut } from "../imported.tsx";
import { changeColumn, keyColumns, metricColumn } from "../lists/columns.tsx";
import { useAnswered } from "../lists/list.tsx";
import { Inexact } from "../lists/notes.tsx";
import { ordering, SetAside } from "../lists/order.tsx";
import type { Row } from "../lists/rows.ts";
import { metricTile } from "../overview/totals.tsx";
import { compareFor, useQuestion } from "../question.ts";
import { ReportView } from "../report-view.tsx";
import { useReport } from "../reports.ts";
import { Choices, useChoices } from "./choices.tsx";
import { exploreOperation, graphiqlHref } from "./operation.ts";

const name = "Exploration";

/** The screen has the change of one metric. The download has every figure of the period compared. */
function comparedColumns(metric: MetricInfo, withChange: boolean): Column<Row>[] {
  const column = metricColumn(metric);
  const before = (row: Row) => row.previous?.[metric.name];
  return [
    column,
    ...(withChange ? [{ ...changeColumn(metric, "wide"), value: undefined }] : []),
    { ...column, label: `${metric.label}, compared period`, only: "csv", value: before },
  ];
}

export function Explore({ site }: SiteProps) {
  const { by, property, metrics: chosen } = useChoices();
  const question = useQuestion(site, { by });
  const metrics = chosen.map((metric) => inCurrency(metric, site)) as typeof chosen;
  const { registry, params, range, where } = question;
  const { compare } = compareFor(question, by);

  // As in a table that the browser sorts, "-visitors" is descending. Time starts in its own order.
  const byTime = by[0] && dimensionOf(registry, by[0]).kind === "TIME";
  const [asked = "", setSort] = useParam("sort");
  const known = ["key", ...metrics.map(({ name }) => name)].includes(asked.replace(/^-/, ""));
  const sort = known ? asked : byTime ? "key" : `-${metrics[0].name}`;
  const [order, ascending] = [sort.replace(/^-/, ""), !sort.startsWith("-")];
  const sorted = metrics.find(({ name }) => name === order);

  const operation = exploreOperation(metrics.map(({ name }) => name));
  const variables = {
    ...{ slug: site.slug, range: range.days, by, property, where, compare, ascending },
    ...(sorted ? ordering(sorted, params) : { orderBy: "KEY", minViews: 0 }),
    first: useFirst(name),
  };
  const query = useReport(operation, variables);
  const shown = useAnswered({ by, property, metrics, compare }, query);
  const [only] =
    shown.by.length === 1 && shown.metrics.some(({ name }) => name === "conversions") ? shown.by : [];
  const credited = only && takesCredit(question, only);
  const credit = useCredit(question, only ?? "PAGE", credited ? query.data?.explore.rows : undefined);
  const columns = [
    ...keyColumns(question, shown.by).map((column, index) => ({
      ...column,
      label: (column.label === dimensionOf(registry, "PROPERTY").label && shown.property) || column.label,
      order: index === 0 ? "key" : undefined,
    })),
    ...shown.metrics
      .map((metric) => whereItHappened(question, metric, shown.by))
      .flatMap((metric) =>
        shown.compare
          ? comparedColumns(metric, metric.name === (sorted ?? metrics[0]).name)
          : metricColumn(metric),
      ),
    ...(credited ? [credit.column] : []),
  ];
  const onOrder = (next: string) =>
    setSort((next === order ? ascending : next !== "key") ? `-${next}` : next);

  const graphiql = registry.member && (
    <a class="button quiet" href={graphiqlHref(operation.text, variables)} target="_blank" rel="noopener">
      Open in GraphiQL <Icon name="out" />
    </a>
  );
  return (
    <ReportView title="Explore" question={question} compared={by}>
      <Panel class="explored">
        <Choices site={site} />
        <Loaded query={credit.beside(query)} height={600}>
          {({ explore: { totals, previous, rows, pageInfo, setAside, importedLeftOut, exact } }) => (
            <>
              <Tiles tiles={shown.metrics.map((metric) => metricTile(metric, totals, previous))} />
              <Inexact question={question} exact={exact} />
              <LeftOut days={importedLeftOut} />
              <SetAside metric={sorted} rows={setAside} />
              <Table
                name={name}
                columns={columns}
                rows={
                  shown.by.length > 0
                    ? credit.shown(rows)
                    : [{ keys: [], title: null, metrics: totals, previous }]
                }
                empty={
                  <Empty title={setAside > 0 ? "No row has enough views" : "Nothing in this range"}>
                    {graphiql}
                  </Empty>
                }
                actions={graphiql}
                paged={{
                  ...{ order, ascending, onOrder },
                  hasMore: pageInfo.hasNextPage,
                  all: async () => credit.all(await allRows(operation, variables, (site) => site.explore)),
                }}
              />
            </>
          )}
        </Loaded>
      </Panel>
    </ReportView>
  );
}
