// Credit is asked for in one way on every view, so that a page has one figure under the same filters.

import type { Dimension, Filter } from "../../filters/filter.ts";
import { dimensionOf, type MetricInfo } from "../../filters/registry.ts";
import { hasHosts } from "../hosts.ts";
import { type Question, recentDays } from "../question.ts";

export const creditLabel = "Credited conversions";

/** The API's default, and the only one that history keeps. */
export const windowDays = 30;

const ofPages = ({ registry }: Question, by: Dimension) => dimensionOf(registry, by).kind === "PAGE";

export function takesCredit(question: Question, by: Dimension): boolean {
  const { registry } = question;
  return registry.wholeSite && (ofPages(question, by) || dimensionOf(registry, by).kind === "SESSION");
}

/** Defines the credit of the default model, by a dimension. */
export function creditHelp(question: Question, by: Dimension): string {
  const touches = ofPages(question, by)
    ? "pages that its visitor really read"
    : "sessions that its visitor began";
  const hosts = by === "PAGE" && hasHosts(question.site) ? " A path has one figure for all its hosts." : "";
  const span = question.site.dailyIds ? "earlier that day" : `in the ${windowDays} days before it`;
  return `Each conversion is shared evenly among the ${touches} ${span}, wherever it took place.${hosts}`;
}

/** In rows by a page or a source, a conversion counts where it took place. That is not credit, so its name says so. */
export function whereItHappened(question: Question, metric: MetricInfo, by: Dimension[]): MetricInfo {
  if (!["conversions", "value"].includes(metric.name) || !by.some((name) => takesCredit(question, name)))
    return metric;
  const place = by.some((name) => ofPages(question, name)) ? "on the page" : "in the session";
  return { ...metric, label: `${metric.label} ${place}` };
}

/**
 * A filter that names values of the dimension itself picks rows. As a condition it would leave them the only
 * touches, and a click on a row would raise its credit.
 */
export function creditScope(question: Question, by: Dimension) {
  const names = ({ dimension, op, scope }: Filter) => dimension === by && op === "IS" && scope === "EVENT";
  const picking = question.where.find(names);
  // The view of one page names its host too.
  const ofPickedPage = ({ dimension }: Filter) => picking && by === "PAGE" && dimension === "HOST";
  const where = question.where.filter((filter) => filter !== picking && !ofPickedPage(filter));
  const days = where.length > 0 ? recentDays(question) : question.range.days;
  const range = days ?? question.range.days;
  return { days, variables: { slug: question.site.slug, range, by, where, keys: picking?.values } };
}
