// The frame of a view that has filters.

import type { ComponentProps } from "preact";
import { FilterBar } from "../filters/bar.tsx";
import type { Dimension } from "../filters/filter.ts";
import { Ignoring } from "../filters/ignoring.tsx";
import { suggestedDays } from "../filters/value-picker.tsx";
import { hrefWith, Icon, Link, Popover, View } from "../parts/index.ts";
import { DaysForm } from "../parts/range-picker.tsx";
import { comparisons, customComparison, periodName } from "../time/comparison.ts";
import { LoyaltyNotice, VisitorsNote } from "./daily-ids.tsx";
import { ImportedEventsNotice, ImportedNotice } from "./imported.tsx";
import { compareFor, type Question, recentDays } from "./question.ts";

interface ReportViewProps extends Omit<ComponentProps<typeof View>, "range"> {
  question: Question;
  /** Gives the view a comparison, of figures by these dimensions. */
  compared?: Dimension[];
  /** Its figures count imported totals, as those of every view with a comparison do. */
  imported?: boolean;
}

export function ReportView({
  question,
  compared,
  imported,
  lede,
  actions,
  children,
  ...view
}: ReportViewProps) {
  const { site, range } = question;
  const compare = compared && compareFor(question, compared).compare;
  return (
    <View
      {...view}
      range={range}
      lede={
        <>
          {lede}
          {compared && <Periods question={question} by={compared} />}
          <VisitorsNote question={question} />
        </>
      }
      actions={actions}
      comparison={compared && <ComparisonPicker question={question} />}
    >
      <FilterBar site={site} days={recentDays(question) ?? suggestedDays(site)} />
      <ImportedNotice question={question} counted={imported ?? Boolean(compared)} compared={compare} />
      <ImportedEventsNotice question={question} compared={compare} />
      <LoyaltyNotice question={question} by={compared ?? []} />
      <Ignoring filters={[]}>{children}</Ignoring>
    </View>
  );
}

/** Names the days on screen and those that they are compared with, or says why they are not. */
function Periods({ question, by }: { question: Question; by: Dimension[] }) {
  const { site, range, comparison } = question;
  const { problem } = compareFor(question, by);
  const name = periodName(range.days);
  if (!comparison.days) return <span class="periods">{name}.</span>;
  const other = periodName(comparison.days);
  const cut = range.days.to === range.today && comparison.days.to >= site.horizon;
  return (
    <span class="periods">
      {problem
        ? `${name}. Not compared with ${other}: ${problem}`
        : `${name}, against ${other}${cut ? " up to the same time of day" : ""}.`}
    </span>
  );
}

function ComparisonPicker({ question: { range, comparison } }: { question: Question }) {
  const days = comparison.days ?? range.previous;
  const button = (
    <>
      <Icon name="compare" />
      <span class="clip">{comparison.label}</span>
      <Icon name="chevron" />
    </>
  );
  return (
    <Popover button={button} label={`Comparison: ${comparison.label}`} align="end">
      {comparisons(range).map(({ id, label, days }, index) => (
        <Link
          key={id}
          class="option"
          href={hrefWith({ compare: index === 0 ? null : id })}
          aria-current={id === comparison.id}
        >
          <span>
            {label} {days && <span class="note option-note">{periodName(days)}</span>}
          </span>
        </Link>
      ))}
      <hr />
      <DaysForm
        key={days.from + days.to}
        days={days}
        latest={range.today}
        submit="Compare with these days"
        params={(chosen) => ({ compare: customComparison(chosen) })}
      />
    </Popover>
  );
}
