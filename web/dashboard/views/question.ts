// What a view of a website's readers asks about: its days, its filters and its comparison, all from the URL.

import type { Dimension, Filter } from "../filters/filter.ts";
import { comparisonProblem, fitsHistory, historyReason } from "../filters/history.ts";
import type { Registry } from "../filters/registry.ts";
import { useFilters } from "../filters/use-filters.ts";
import {
  type Days,
  type Limit,
  type Range,
  type Site,
  useRange,
  useRoute,
  useWorkspace,
} from "../parts/index.ts";
import type { Rights } from "../shell/workspace.ts";
import { type Comparison, resolveComparison } from "../time/comparison.ts";

export interface Question {
  site: Site;
  registry: Registry & Rights;
  params: URLSearchParams;
  range: Range;
  /** The filters in the URL, after the view's own. */
  where: Filter[];
  comparison: Comparison;
}

interface Options {
  /** What the view itself is about, such as one page. */
  about?: Filter[];
  /** What all of the view is grouped by. */
  by?: Dimension[];
  limit?: Limit;
}

/** A range is cut at the horizon if history cannot answer for the view as a whole. */
export function useQuestion(site: Site, { about = [], by, limit }: Options = {}): Question {
  const registry = useWorkspace();
  const { params } = useRoute();
  const where = [...about, ...useFilters().filters];
  const history = fitsHistory(registry, where, by)
    ? undefined
    : { earliest: site.horizon, reason: historyReason };
  const range = useRange(site, limit ?? history);
  return {
    site,
    registry,
    params,
    range,
    where,
    comparison: resolveComparison(params.get("compare"), range),
  };
}

/** The part of the range from the horizon on, if it has one. */
export function recentDays({ site, range: { days } }: Question): Days | undefined {
  if (days.to < site.horizon) return undefined;
  return days.from < site.horizon ? { ...days, from: site.horizon } : days;
}

/** The days for which rows by these dimensions can be had: the range, its recent part, or none. */
export function daysFor(question: Question, by: Dimension[], where = question.where): Days | undefined {
  return fitsHistory(question.registry, where, by) ? question.range.days : recentDays(question);
}

/** The days to compare rows by these dimensions with, or else why there are none although some were asked for. */
export function compareFor(question: Question, by: Dimension[], where = question.where) {
  const { site, registry, range, comparison } = question;
  const other = comparison.days;
  const problem = other && comparisonProblem({ site, registry, ...range, other, where, by });
  return { compare: problem ? undefined : other, problem };
}
