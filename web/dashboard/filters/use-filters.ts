import { hrefWith, useRoute } from "../router.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { type Dimension, type Filter, is, readFilters, toggled, writeFilters } from "./filter.ts";
import { dimensionOf } from "./registry.ts";

/** The filters in the URL, and links that change them. */
export function useFilters() {
  const registry = useWorkspace();
  const known = registry.dimensions.filter(({ offered }) => offered).map(({ name }) => name);
  const { params } = useRoute();
  const { filters, leftOut } = readFilters(params.get("filter") ?? "", known);
  const hrefFor = (next: Filter[]) => hrefWith({ filter: writeFilters(next) });
  const toggle = (...row: Filter[]) => {
    const { filters: next, selected } = toggled(filters, row);
    return { href: hrefFor(next), selected };
  };
  // An action alone has no views or reads to show, so its row keeps the sessions that had one.
  const rowFilter = (dimension: Dimension, value: string) => ({
    ...is(dimension, value, dimensionOf(registry, dimension).kind === "ACTION" ? "SESSION" : "EVENT"),
    ...(dimension === "PROPERTY" && { property: params.get("property") }),
  });
  return {
    filters,
    leftOut,
    hrefFor,
    toggle,
    /** The link of the row for one value. History's sum of its rarer values is none that a filter can name. */
    rowLink: (dimension: Dimension, value: string): Partial<ReturnType<typeof toggle>> =>
      value === "(other)" ? {} : toggle(rowFilter(dimension, value)),
  };
}
