// A panel that ranks the values of one dimension. Each row is a filter.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { arrivalsHelp } from "../../filters/channels.ts";
import type { Dimension } from "../../filters/filter.ts";
import { dimensionOf } from "../../filters/registry.ts";
import {
  allRows,
  BarList,
  csvRows,
  Empty,
  hrefWith,
  Link,
  Loaded,
  Panel,
  type Query,
  Switch,
  Table,
  useParam,
} from "../../parts/index.ts";
import { hyphenate } from "../../text/file-name.ts";
import { addressText } from "../hosts.ts";
import { LeftOut } from "../imported.tsx";
import { compareFor, type Question } from "../question.ts";
import { useReport } from "../reports.ts";
import { changeColumn, keyColumns, metricColumn } from "./columns.tsx";
import { CountryHint } from "./country-hint.tsx";
import { List as ListQuery } from "./lists.gen.ts";
import { Covered, HostsJoined, NoChange } from "./notes.tsx";
import { SetAside } from "./order.tsx";
import { type ListDefinition, type ListRequest, listRequest } from "./request.ts";
import { KeyText, keyName, OpenLink, useKeyLink } from "./row-name.tsx";
import type { Row, Rows } from "./rows.ts";
import "./list.css";

/** For beside a panel's title, where the registry's labels leave no room. */
const shortLabels: Partial<Record<Dimension, string>> = {
  UTM_TERM: "Term",
  UTM_CONTENT: "Content",
  OS: "OS",
};

interface ListProps {
  question: Question;
  list: ListDefinition;
  /** Its part of an answer that the view has asked for. Left out, it asks for itself. */
  shared?: Query<Rows>;
  note?: ComponentChildren;
  actions?: ComponentChildren;
}

/** Keeps what was asked for until the next answer comes, since the rows on screen are still the old ones. */
export function useAnswered<Request>(request: Request, { loading }: { loading: boolean }): Request {
  const answered = useRef(request);
  if (!loading) answered.current = request;
  return answered.current;
}

function useRows(
  question: Question,
  list: ListDefinition,
  { shared, skip }: { shared?: Query<Rows>; skip?: boolean },
) {
  const request = listRequest(question, list);
  const { variables, days } = request;
  const own = useReport(ListQuery, variables, { skip: skip || Boolean(shared) || !days });
  const query: Query<Rows> = { ...(shared ?? { ...own, data: own.data?.explore }), variables };
  const answered = useAnswered(request, query);
  const rows = query.data?.rows ?? [];
  const uncounted = rows.length > 0 && rows.every(({ metrics }) => metrics[answered.counted.name] === null);
  return { request, query, answered, uncounted };
}

export function List({ question, list, shared, note, actions }: ListProps) {
  const asked = useRows(question, list, { shared });
  // Another product's totals may have a dimension's views, and not its visitors.
  const needsViews = asked.uncounted && list.count !== "actions";
  const views = useRows(question, { ...list, count: "views" }, { skip: !needsViews });
  const { request, query, answered } = needsViews && !views.uncounted ? views : asked;
  const { variables, dimension, days } = request;
  const { description } = dimensionOf(question.registry, dimension);
  const options = request.dimensions.map((name) => ({
    value: name.toLowerCase(),
    label: shortLabels[name] ?? dimensionOf(question.registry, name).label,
  }));
  const choice = options.length > 1 && (
    <Switch label={`${list.title} by`} param={hyphenate(list.title)} options={options} />
  );
  return (
    <Panel
      class={variables.quality ? "list quality" : "list"}
      title={list.title}
      help={list.help ?? (dimension === "CHANNEL" ? arrivalsHelp : description)}
      note={note}
      actions={actions ?? choice}
    >
      <Covered question={question} days={days}>
        {dimension === "PAGE" && <HostsJoined question={question} days={days} />}
        <Loaded query={query} height={list.count === "actions" ? 120 : 330}>
          {(answer) => (
            <>
              <LeftOut days={answer.importedLeftOut} />
              <Ranking question={question} list={list} request={answered} answer={answer} />
            </>
          )}
        </Loaded>
      </Covered>
    </Panel>
  );
}

interface RankingProps extends Pick<ListProps, "question" | "list"> {
  request: ListRequest;
  answer: Rows;
}

function Ranking({ question, list, request, answer }: RankingProps) {
  const { variables, dimension, first, counted, qualities, sorted, problem } = request;
  const { by, quality, compare } = variables;
  const keyLink = useKeyLink();
  const [, setSort] = useParam(hyphenate(list.title, "sort"));

  const kept = (rows: Row[]) => rows.filter(({ keys }) => keys[0] || !list.withoutBlank);
  const all = async () => kept(await allRows(ListQuery, variables, (site) => site.explore));
  const rows = kept(answer.rows).slice(0, first);
  const hasMore = answer.pageInfo.hasNextPage || kept(answer.rows).length > first;
  const columns = [
    ...keyColumns(question, by),
    metricColumn(counted),
    ...(compare ? [changeColumn(counted, "wide")] : []),
    ...qualities.map((metric, index) => metricColumn(metric, index > 0 ? "wide" : undefined)),
  ].map((column) => ({ ...column, help: undefined }));
  const empty = (
    <Empty
      title={answer.setAside > 0 ? "No row has enough views" : (list.withoutBlank ?? "Nothing in this range")}
    />
  );
  const toggle = list.count !== "actions" && (
    <Link class="button quiet" href={hrefWith({ quality: quality ? null : "on" })}>
      {quality ? "Hide quality" : "Show quality"}
    </Link>
  );
  if (quality) {
    return (
      <>
        <SetAside metric={sorted} rows={answer.setAside} />
        {!compareFor(question, []).problem && <NoChange problem={problem} />}
        <Table
          name={list.title}
          {...{ columns, rows, empty }}
          paged={{ hasMore, all, order: sorted.name, onOrder: setSort }}
          actions={toggle}
        />
      </>
    );
  }
  const total = answer.totals[counted.name];
  return (
    <>
      {dimension === "COUNTRY" && question.where.length === 0 && (
        <CountryHint rows={rows.map(({ keys }) => ({ label: keys[0] ?? "" }))} />
      )}
      <BarList
        name={list.title}
        heads={[dimensionOf(question.registry, dimension).label, counted.label]}
        // History adds up a row's visitors by day, and the site's are counted once.
        total={answer.exact && list.count !== "actions" ? (total ?? undefined) : undefined}
        bars={rows.map(({ keys: [value = "", host], title, metrics }) => {
          const key = { dimension, value, title, host };
          return {
            label: title ? `${title}\n${addressText({ path: value, host })}` : keyName(key),
            value: metrics[counted.name] ?? null,
            content: <KeyText {...key} />,
            aside: <OpenLink slug={question.site.slug} {...key} />,
            ...keyLink(key),
          };
        })}
        csv={async () => csvRows(columns, hasMore ? await all() : rows)}
        {...{ hasMore, empty }}
        actions={toggle}
      />
    </>
  );
}
