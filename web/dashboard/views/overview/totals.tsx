import { formatOf, type MetricInfo } from "../../filters/registry.ts";
import {
  addDays,
  Chart,
  Loaded,
  Panel,
  type Query,
  type Series,
  Switch,
  type Tile,
  Tiles,
} from "../../parts/index.ts";
import { periodName } from "../../time/comparison.ts";
import { grains, grainsFor, hasBegun } from "../../time/grain.ts";
import { LeftOut } from "../imported.tsx";
import { changeOf } from "../lists/columns.tsx";
import { useAnswered } from "../lists/list.tsx";
import { Inexact } from "../lists/notes.tsx";
import type { Figures, Row } from "../lists/rows.ts";
import { compareFor, type Question } from "../question.ts";

export function metricTile(metric: MetricInfo, totals: Figures, previous?: Figures | null): Tile {
  const { name, label, description } = metric;
  return {
    label,
    help: description,
    value: totals[name] ?? null,
    previous: previous?.[name],
    ...changeOf(metric),
  };
}

/** The grain of a view's chart, and those on offer. */
export function grainOf({ site, range, params }: Question) {
  const suited = grainsFor(range.days, site.horizon);
  return { suited, grain: suited.find((name) => name.toLowerCase() === params.get("grain")) ?? suited[0] };
}

interface Trend {
  totals: Figures;
  previous: Figures | null;
  rows: (Omit<Row, "title"> & { imported: boolean })[];
  importedLeftOut: number;
  exact: boolean;
}

interface TotalsProps {
  question: Question;
  query: Query<Trend>;
  /** The first that has a total is charted, unless another is chosen. */
  metrics: MetricInfo[];
  /** Tiles after theirs, which have no chart. */
  more?: Tile[];
}

/** The totals against the period compared, and the chosen one over time. */
export function Totals({ question, query, metrics, more = [] }: TotalsProps) {
  const { params, range } = question;
  const { grain: asked, suited } = grainOf(question);
  const { grain, compare } = useAnswered({ grain: asked, ...compareFor(question, [asked]) }, query);
  const charted =
    metrics.find(({ name }) => name === params.get("metric")) ??
    metrics.find(({ name }) => query.data?.totals[name] !== null) ??
    (metrics[0] as MetricInfo);
  const { name: chosen, label } = charted;
  const options = suited.map((name) => ({ value: name.toLowerCase(), label: grains[name].label }));
  return (
    <Panel>
      <Loaded query={query} height={376}>
        {({ totals, previous, rows, importedLeftOut, exact }) => {
          const keys = rows.map(({ keys }) => keys[0] ?? "");
          const begun = keys.filter((key) => hasBegun(grain, key, range.today));
          const values = (of: "metrics" | "previous") =>
            rows.map((row, index) => (index < begun.length ? (row[of]?.[chosen] ?? null) : null));
          const series: Series[] = [{ label, values: values("metrics") }];
          if (compare && previous) {
            const days = grain === "DAY" ? keys.map((_, index) => addDays(compare.from, index)) : undefined;
            series.push({ label: periodName(compare), tone: "previous", values: values("previous"), days });
          }
          return (
            <>
              <Tiles
                selected={chosen}
                tiles={[
                  ...metrics.map((metric) => ({
                    ...metricTile(metric, totals, previous),
                    id: keys.length > 1 ? metric.name : undefined,
                  })),
                  ...more,
                ]}
              />
              <Chart
                days={keys}
                {...{ grain, series }}
                format={formatOf(charted)}
                imported={rows.map(({ imported }) => imported)}
                today={range.days.to >= range.today ? begun.at(-1) : undefined}
                actions={options.length > 1 && <Switch label="Chart by" param="grain" options={options} />}
              />
              <LeftOut days={importedLeftOut} />
              <Inexact question={question} exact={exact} />
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}
