// Credit beside the figures of `Site.explore`.

import { type Dimension, is } from "../../filters/filter.ts";
import { allRows, both, type Column, type Days, portion, type Query, type Tile } from "../../parts/index.ts";
import type { Row } from "../lists/rows.ts";
import { compareFor, type Question } from "../question.ts";
import { useReport } from "../reports.ts";
import { Credit, type CreditRow } from "./credit.gen.ts";
import { creditHelp, creditLabel, creditScope } from "./scope.ts";

/** Gives each row the metric `credit`. A row that earned none is not in the answer. */
function credited<Of extends Row>(rows: Of[], answer: CreditRow[]): Of[] {
  const byKey = new Map(answer.map(({ key, credit }) => [key, credit]));
  return rows.map((row) => ({
    ...row,
    metrics: { ...row.metrics, credit: byKey.get(row.keys[0] ?? "") ?? 0 },
  }));
}

/** Asks for the credit of rows by one dimension. It is left out where it would be of fewer days than they are. */
export function useCredit(
  question: Question,
  by: Dimension,
  rows: Row[] | undefined,
  from = question.range.days.from,
) {
  const { days, variables: scope } = creditScope(question, by);
  const variables = { ...scope, range: { ...scope.range, from } };
  const held = question.registry.wholeSite && days !== undefined && days.from <= from;
  const wanted = rows !== undefined;
  const keys = [...new Set(rows?.map(({ keys }) => keys[0] ?? ""))];
  const query = useReport(
    Credit,
    { ...variables, keys, first: keys.length },
    { skip: !held || keys.length === 0 },
  );
  const answer = query.loading ? undefined : query.data?.influence.rows;
  const column: Column<Row> = {
    label: creditLabel,
    help: creditHelp(question, by),
    format: portion,
    value: (row) => row.metrics.credit,
  };
  return {
    column,
    /** The query of the rows, which is not done before this one is. */
    beside: <Data>(own: Query<Data>): Query<Data> => ({
      ...own,
      loading: own.loading || query.loading,
      error: own.error ?? query.error,
      retry: both(own, query).retry,
    }),
    shown: <Of extends Row>(rows: Of[]) => (answer ? credited(rows, answer) : rows),
    all: async <Of extends Row>(rows: Of[]) =>
      held && wanted ? credited(rows, await allRows(Credit, variables, (site) => site.influence)) : rows,
  };
}

/** The most values that a filter takes. */
const maxValues = 100;

/** For a table that is sorted by credit, which `explore` cannot do: a filter for the rows that have the most. */
export function useMostCredited(question: Question, by: Dimension, range: Days | undefined, wanted: boolean) {
  const { days, variables } = creditScope(question, by);
  const skip = !question.registry.wholeSite || !wanted || !range || !days || days.from > range.from;
  const query = useReport(
    Credit,
    { ...variables, range: range ?? variables.range, first: maxValues },
    { skip },
  );
  const values = query.data?.influence.rows.map(({ key }) => key) ?? [];
  return { query, filter: values.length > 0 ? { ...is(by, ""), values } : undefined };
}

/** For a view that is narrowed to one page, author or the like: the tile that stands for its conversions. */
export function useCreditTile(question: Question): { tile?: Tile; loading: boolean } {
  const { where, registry } = question;
  const ofPages = registry.dimensions.filter(({ kind }) => kind === "PAGE").map(({ name }) => name);
  const by = where.find(
    ({ dimension, op, scope, values }) =>
      registry.wholeSite &&
      ofPages.includes(dimension) &&
      op === "IS" &&
      scope === "EVENT" &&
      values.length === 1,
  )?.dimension;
  const { days, variables } = creditScope(question, by ?? "PAGE");
  const { compare } = compareFor(question, []);
  const held = by !== undefined && days?.from === question.range.days.from;
  const compared = held && compare && (variables.where.length === 0 || compare.from >= question.site.horizon);
  const now = useReport(Credit, variables, { skip: !held });
  const before = useReport(Credit, { ...variables, range: compare ?? variables.range }, { skip: !compared });
  const creditIn = ({ data, loading }: typeof now) =>
    data && !loading ? (data.influence.rows[0]?.credit ?? 0) : null;
  const tile = by && {
    label: creditLabel,
    help: creditHelp(question, by),
    format: portion,
    value: creditIn(now),
    previous: creditIn(before),
    note: now.error && "Could not be loaded",
  };
  return { tile, loading: now.loading || before.loading };
}
