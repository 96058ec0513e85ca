// The values of one property, or the targets, among some of the events.

import type { ComponentChildren } from "preact";
import { type Filter, is } from "../../filters/filter.ts";
import { valueName } from "../../filters/names.ts";
import { inCurrency, metricOf } from "../../filters/registry.ts";
import { useFilters } from "../../filters/use-filters.ts";
import { usePropertyNames } from "../../filters/use-names.ts";
import {
  allRows,
  Empty,
  Link,
  Loaded,
  listed,
  Menu,
  Panel,
  Table,
  useFirst,
  useParam,
} from "../../parts/index.ts";
import { metricColumn } from "../lists/columns.tsx";
import { Covered } from "../lists/notes.tsx";
import type { Row } from "../lists/rows.ts";
import { daysFor, type Question } from "../question.ts";
import { useReport } from "../reports.ts";
import { Values } from "./conversions.gen.ts";
import { useGoal } from "./goals.tsx";

interface ValuesProps {
  question: Question;
  title: string;
  by: "EVENT" | "TARGET" | "PROPERTY";
  property?: string;
  /** Which events, beyond the view's filters. */
  among: Filter[];
  counted: "actions" | "conversions";
  /** Where a row leads. Left out, it keeps the visitors who have such an event, with all that led to it. */
  link?(value: string): { href: string; selected: boolean };
  empty: string;
  actions?: ComponentChildren;
}

export function ValuesPanel({
  question,
  title,
  by,
  property,
  among,
  counted,
  link,
  empty,
  actions,
}: ValuesProps) {
  const { site, registry } = question;
  const { toggle } = useFilters();
  const where = [...question.where, ...among];
  const days = daysFor(question, [by], where);
  const { order: orderBy } = metricOf(registry, counted);
  const variables = { slug: site.slug, range: days ?? question.range.days, where, by, property, orderBy };
  const query = useReport(
    Values,
    { ...variables, first: useFirst(title, by === "EVENT" ? 25 : listed) },
    { skip: !days },
  );

  const linkOf = link ?? ((value: string) => toggle({ ...is(by, value, "VISITOR"), property }));
  const cell = ({ keys: [value = ""] }: Row) => {
    const [{ href, selected }, name] = [linkOf(value), <bdi key="name">{valueName(by, value)}</bdi>];
    return (
      <div class="row-name">
        <Link class="clip" href={href} title={value} aria-current={selected}>
          {name}
        </Link>
      </div>
    );
  };
  const figures = [counted, "visitors", ...(counted === "conversions" ? ["value"] : [])].map(
    (name, index) => ({
      ...metricColumn(inCurrency(metricOf(registry, name), site), index > 0 ? "wide" : undefined),
      ...{ help: undefined, order: undefined },
    }),
  );
  const head = property ?? (by === "EVENT" ? "Event" : "Target");
  const titled = (rows: Omit<Row, "title">[]) => rows.map((row) => ({ ...row, title: null }));
  return (
    <Panel class="list" title={title} actions={actions}>
      <Covered question={question} days={days}>
        <Loaded query={query} height={120}>
          {({ explore: { rows, pageInfo } }) => (
            <Table<Row>
              name={title}
              rows={titled(rows)}
              columns={[{ label: head, fill: true, value: ({ keys }) => keys[0], cell }, ...figures]}
              empty={<Empty title={empty} />}
              paged={{
                hasMore: pageInfo.hasNextPage,
                all: async () => titled(await allRows(Values, variables, (site) => site.explore)),
              }}
            />
          )}
        </Loaded>
      </Covered>
    </Panel>
  );
}

/** It is left out on a site that sends no properties. */
export function Properties(props: Pick<ValuesProps, "question" | "among" | "counted">) {
  const names = usePropertyNames(props.question.site);
  const [property = names[0]] = useParam("property");
  if (!property || !props.question.registry.member) return null;
  const options = names.map((name) => ({ value: name, label: name }));
  return (
    <ValuesPanel
      {...{ ...props, property }}
      title="Properties"
      by="PROPERTY"
      empty="None of them has this property"
      actions={<Menu label="Property" param="property" options={options} />}
    />
  );
}

export function GoalProperties({ question }: { question: Question }) {
  const goal = useGoal();
  // Every goal's name starts with nothing.
  const met: Filter = goal === undefined ? { ...is("GOAL", ""), op: "STARTS_WITH" } : is("GOAL", goal);
  return <Properties question={question} among={[met]} counted="conversions" />;
}
