// Each goal's conversions, trend, rate and value, and an editor's controls for them.

import { useState } from "preact/hooks";
import { describeEvent } from "../../filters/presets.ts";
import { formatOf, inCurrency, metricOf } from "../../filters/registry.ts";
import {
  Change,
  type Column,
  Confirm,
  dayCount,
  Empty,
  hrefWith,
  Icon,
  Link,
  Loaded,
  mutate,
  none,
  Panel,
  type SiteOf,
  Sparkline,
  Table,
  useParam,
  useWorkspace,
} from "../../parts/index.ts";
import { metricColumn } from "../lists/columns.tsx";
import { Covered, NoChange } from "../lists/notes.tsx";
import type { Figures, Row } from "../lists/rows.ts";
import { compareFor, daysFor, type Question } from "../question.ts";
import { useReport } from "../reports.ts";
import { DeleteGoal, type Goal, GoalFigures, type GoalFiguresData } from "./conversions.gen.ts";
import { GoalDialog, type GoalDraft } from "./goal-dialog.tsx";
import { goalName } from "./goals.tsx";

interface GoalRow extends Row {
  name: string;
  /** Left out for the target of a form. */
  defined?: Goal;
  trend: number[];
}

function withRate(figures: Figures, all?: Figures | null): Figures {
  const { visitors } = figures;
  // Before the horizon a goal's visitors are a sum of days, and the site's are not.
  const rated = typeof visitors === "number" && all?.visitors;
  return { ...figures, conversionRate: rated ? Math.min(1, visitors / rated) : null };
}

/** The goals that were met, the most often first, and then the defined ones that were not. */
function goalRows({ definedGoals = [], goals, periods, trends }: SiteOf<GoalFiguresData>): GoalRow[] {
  const met = new Map(goals.rows.map((row) => [row.keys[0] ?? "", row]));
  const points = new Map(trends.rows.map(({ keys, metrics }) => [JSON.stringify(keys), metrics.conversions]));
  // The smallest points are missing from an answer that was cut, and would be drawn as zeros.
  const drawn = trends.pageInfo.hasNextPage || periods.rows.length < 2 ? [] : periods.rows;
  return [...new Set([...met.keys(), ...definedGoals.map(({ name }) => name)])].map((name) => {
    const { metrics = { conversions: 0, value: 0, visitors: 0 }, previous } = met.get(name) ?? {};
    return {
      ...{ name, keys: [name], title: null },
      defined: definedGoals.find((goal) => goal.name === name),
      metrics: withRate(metrics, goals.totals),
      previous: previous && withRate(previous, goals.previous),
      trend: drawn.map(({ keys }) => points.get(JSON.stringify([name, keys[0]])) ?? 0),
    };
  });
}

export function GoalTable({ question }: { question: Question }) {
  const { site, registry, where } = question;
  const { editor, member } = useWorkspace();
  const [picked, pick] = useParam("goal");
  const [draft, setDraft] = useState<GoalDraft>();
  const days = daysFor(question, ["GOAL"]);
  const range = days ?? question.range.days;
  const { compare, problem } = compareFor(question, ["GOAL"]);
  const length = dayCount(range.from, range.to);
  const grain = length <= 31 ? "DAY" : length <= 200 ? "WEEK" : "MONTH";
  const query = useReport(
    GoalFigures,
    { slug: site.slug, range, where, compare, grain, member },
    { skip: !days },
  );

  const figure = (name: string, only?: Column<Row>["only"]): Column<GoalRow>[] => {
    const metric = inCurrency(metricOf(registry, name), site);
    const [column, format] = [metricColumn(metric, only), formatOf(metric)];
    const cell = ({ metrics: { [name]: value = null }, previous }: GoalRow) => (
      <div class="two-lines">
        <span class={value ? "" : "muted"}>{value === null ? none : format(value)}</span>
        <Change brief {...{ value, format }} previous={previous?.[name]} />
      </div>
    );
    const before = (row: GoalRow) => row.previous?.[name];
    const compared = {
      ...column,
      label: `${metric.label}, compared period`,
      only: "csv",
      value: before,
    } as const;
    return [{ ...column, cell }, ...(compare ? [compared] : [])];
  };
  const remove = async ({ id, name }: Goal) => {
    await mutate(DeleteGoal, { id });
    if (picked === name) pick(undefined);
  };
  const controls = ({ defined }: GoalRow) =>
    defined && (
      <div class="goal-controls">
        <button
          type="button"
          class="button quiet"
          aria-label={`Edit: ${defined.name}`}
          onClick={() => setDraft(defined)}
        >
          Edit
        </button>
        <Confirm quiet button="Delete" title={`Delete ${defined.name}?`} onConfirm={() => remove(defined)}>
          Its events stay, and no longer count as its conversions. Days over {site.eventRetentionDays} days
          old keep their figures.
        </Confirm>
      </div>
    );
  const nameCell = (row: GoalRow) => {
    const name = goalName(row.name);
    const meaning = row.defined && describeEvent(registry, row.defined.where);
    return (
      <div class="two-lines">
        <Link
          class="clip"
          href={hrefWith({ goal: name === picked ? null : name })}
          aria-current={name === picked}
        >
          <bdi>{name}</bdi>
        </Link>
        {meaning && (
          <span class="note clip" title={meaning}>
            {meaning}
          </span>
        )}
        {editor && <div class="phone">{controls(row)}</div>}
      </div>
    );
  };
  const columns: Column<GoalRow>[] = [
    { label: "Goal", fill: true, value: (row) => row.name, cell: nameCell },
    { label: "Trend", only: "wide", cell: ({ trend }) => trend.length > 0 && <Sparkline values={trend} /> },
    ...figure("conversions"),
    ...figure("conversionRate", "wide"),
    ...figure("value", "wide"),
    ...(editor ? [{ label: "Actions", only: "wide", cell: controls } as const] : []),
  ];
  const add = editor && (
    <button type="button" class="button" onClick={() => setDraft({ name: "", where: [] })}>
      <Icon name="plus" />
      Add a goal
    </button>
  );
  return (
    <Panel
      class="goals"
      title="Goals"
      help="A marked form meets the goal that it names. Any page, read or event can be made a goal too. Pick one to narrow the view to it."
      actions={add}
    >
      <Covered question={question} days={days}>
        <Loaded query={query} height={160}>
          {(answer) => (
            <>
              {!compareFor(question, []).problem && <NoChange problem={problem} />}
              <Table
                name="Goals"
                rows={goalRows(answer)}
                columns={columns}
                empty={
                  <Empty
                    title={`No conversions in this range${where.length > 0 ? " fit these filters" : ""}`}
                  >
                    An editor can make a goal of a page, a finished read, a download or an event. A form with{" "}
                    <code>data-telemetry="form:demo"</code> meets the goal "demo".
                  </Empty>
                }
              />
            </>
          )}
        </Loaded>
      </Covered>
      {draft && <GoalDialog site={site} draft={draft} onClose={() => setDraft(undefined)} />}
    </Panel>
  );
}
