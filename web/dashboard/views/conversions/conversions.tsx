import { inCurrency, metricOf } from "../../filters/registry.ts";
import { hrefWith, Link, type SiteProps } from "../../parts/index.ts";
import { grainOf, Totals } from "../overview/totals.tsx";
import { compareFor, useQuestion } from "../question.ts";
import { ReportView } from "../report-view.tsx";
import { useReport } from "../reports.ts";
import { ConversionTrend } from "./conversions.gen.ts";
import { WhatLedToIt } from "./credit.tsx";
import { FormSubmits } from "./forms.tsx";
import { GoalTable } from "./goal-table.tsx";
import { goalName, useGoal } from "./goals.tsx";
import { OutcomeLinks } from "./outcome-links.tsx";
import { GoalProperties } from "./properties.tsx";
import "./conversions.css";

const headline = ["conversions", "conversionRate", "value", "visitors"];

export function Conversions({ site }: SiteProps) {
  const goal = useGoal();
  // History keeps a goal's totals as those of one dimension.
  const ofGoal = goal === undefined ? [] : (["GOAL"] as const);
  const question = useQuestion(site, { by: [...ofGoal] });
  const { range, where, registry } = question;
  const { grain } = grainOf(question);
  const compared = [grain, ...ofGoal];
  const { compare } = compareFor(question, compared);
  const query = useReport(ConversionTrend, {
    slug: site.slug,
    range: range.days,
    where,
    goal,
    compare,
    grain,
  });
  const { data } = query;
  const converted = data && data.explore.totals.conversions !== 0;
  return (
    <ReportView
      imported
      title="Conversions"
      lede={
        goal !== undefined && (
          <>
            Only the goal <b dir="auto">{goalName(goal)}</b>.{" "}
            <Link href={hrefWith({ goal: null })}>Show all goals</Link>
          </>
        )
      }
      actions={<OutcomeLinks site={site} />}
      {...{ question, compared }}
    >
      <Totals
        question={question}
        query={{ ...query, data: data?.explore }}
        metrics={headline.map((name) => inCurrency(metricOf(registry, name), site))}
      />
      <GoalTable question={question} />
      {/* A filter on what was read keeps no conversion that took place elsewhere, but its reads have credit. */}
      {registry.wholeSite && (converted || (data && where.length > 0)) && <WhatLedToIt question={question} />}
      {converted && <GoalProperties question={question} />}
      {registry.member && converted && <FormSubmits question={question} />}
    </ReportView>
  );
}
