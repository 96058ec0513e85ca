// What a list shows, by its definition and the URL.

import type { Dimension, Filter } from "../../filters/filter.ts";
import { dimensionOf, metricOf } from "../../filters/registry.ts";
import { firstIn, listed, maxFirst } from "../../parts/index.ts";
import { hyphenate } from "../../text/file-name.ts";
import { pageDimensions } from "../hosts.ts";
import { compareFor, daysFor, type Question } from "../question.ts";
import { ordering } from "./order.tsx";

export interface ListDefinition {
  /** Also names its download and its query parameters. */
  title: string;
  /** What it can be grouped by, the default first. */
  dimensions: [Dimension, ...Dimension[]];
  /** What it counts. Left out: visitors. */
  count?: "views" | "sessions" | "actions";
  /** Narrows it beyond the view's filters. */
  where?: Filter[];
  /** Leaves out the row with no value, and says this if there is no other. */
  withoutBlank?: string;
  /** Left out: the description of its dimension. */
  help?: string;
}

const qualities = ["finishRate", "medianEngagedSeconds", "conversionRate"];

export function listRequest(question: Question, list: ListDefinition) {
  const { site, registry, params } = question;
  const { title, count = "visitors" } = list;
  const dimensions = list.dimensions.filter((name) => dimensionOf(registry, name).offered);
  const dimension =
    dimensions.find((name) => name.toLowerCase() === params.get(hyphenate(title))) ?? list.dimensions[0];
  const where = [...question.where, ...(list.where ?? [])];
  // An action has no views to judge.
  const quality = params.has("quality") && count !== "actions";
  const counted = metricOf(registry, count);
  const shown = quality ? qualities.map((name) => metricOf(registry, name)) : [];
  const sorted = shown.find(({ name }) => name === params.get(hyphenate(title, "sort"))) ?? counted;
  const days = daysFor(question, [dimension], where);
  const by = dimension === "PAGE" ? pageDimensions(site, days) : [dimension];
  const { compare, problem } = compareFor(question, by, where);
  const first = firstIn(params, title, listed);
  const variables = {
    slug: site.slug,
    range: days ?? question.range.days,
    ...{ by, where, quality },
    compare: quality ? compare : undefined,
    ...ordering(sorted, params),
    views: count === "views",
    sessions: count === "sessions",
    actions: count === "actions",
    first: Math.min(maxFirst, first + (list.withoutBlank ? 1 : 0)),
  };
  return { variables, dimension, dimensions, days, first, counted, qualities: shown, sorted, problem };
}

export type ListRequest = ReturnType<typeof listRequest>;
