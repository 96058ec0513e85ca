// The dimensions and metrics of the Explore view, which are in the URL as `by`, `property` and `metrics`.

import { DimensionMenu } from "../../filters/dimension-menu.tsx";
import type { Dimension } from "../../filters/filter.ts";
import { dimensionOf, type MetricInfo } from "../../filters/registry.ts";
import { usePropertyNames } from "../../filters/use-names.ts";
import {
  hrefWith,
  Icon,
  Link,
  navigate,
  Popover,
  type SiteProps,
  useParam,
  useWorkspace,
} from "../../parts/index.ts";
import "./choices.css";

const maxDimensions = 3;
const defaultMetrics = "visitors,views,finishRate,medianEngagedSeconds,conversionRate";

/** The known ones among these names, in the order of the names. */
function pick<Item extends { name: string; offered: boolean }>(items: Item[], names: string): Item[] {
  const wanted = new Set(names.toLowerCase().split(","));
  return [...wanted].flatMap(
    (name) => items.find((item) => item.offered && item.name.toLowerCase() === name) ?? [],
  );
}

export function useChoices() {
  const registry = useWorkspace();
  const [by = "source"] = useParam("by");
  const chosen = pick(registry.metrics, useParam("metrics")[0] ?? "");
  const [named] = useParam("property");
  const dimensions = pick(registry.dimensions, by)
    .filter(({ name }) => name !== "PROPERTY" || named)
    .slice(0, maxDimensions);
  const property = dimensions.some(({ name }) => name === "PROPERTY") ? named : undefined;
  const metrics = chosen.length > 0 ? chosen : pick(registry.metrics, defaultMetrics);
  return {
    by: dimensions.map(({ name }) => name),
    property,
    metrics: metrics as [MetricInfo, ...MetricInfo[]],
  };
}

export function Choices({ site }: SiteProps) {
  const registry = useWorkspace();
  const { by, metrics, property } = useChoices();
  const names = usePropertyNames(site);
  const hrefBy = (by: Dimension[], name = property ?? names[0]) =>
    hrefWith({ by: by.join(",").toLowerCase() || "none", property: by.includes("PROPERTY") ? name : null });
  const menu = (index: number) => (
    <DimensionMenu>
      {({ name, label }) =>
        (name === by[index] || (!by.includes(name) && (name !== "PROPERTY" || names.length > 0))) && (
          <Link
            key={name}
            class="option"
            href={hrefBy(by.toSpliced(index, 1, name))}
            aria-current={name === by[index]}
          >
            {label}
          </Link>
        )
      }
    </DimensionMenu>
  );
  const button = (text: string) => (
    <>
      <span class="clip">{text}</span>
      <Icon name="chevron" />
    </>
  );
  const labels = metrics.map(({ label }) => label).join(", ");
  const toggle = (metric: MetricInfo) => {
    const next = registry.metrics.filter((one) => metrics.includes(one) !== (one === metric));
    navigate(hrefWith({ metrics: next.map(({ name }) => name).join(",") }));
  };
  return (
    <div class="actions choices-row">
      <span class="muted">Show</span>
      <Popover label={`Metrics: ${labels}`} button={button(labels)}>
        {registry.metrics
          .filter(({ offered }) => offered)
          .map((metric) => (
            <label key={metric.name} class="option check">
              <input
                type="checkbox"
                checked={metrics.includes(metric)}
                disabled={metrics.length === 1 && metrics.includes(metric)}
                onChange={() => toggle(metric)}
              />
              {metric.label}
            </label>
          ))}
      </Popover>
      <span class="muted">by</span>
      {by.map((name, index) => {
        const { label } = dimensionOf(registry, name);
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a menu that is changed must keep the focus.
          <Popover key={index} label={`Dimension: ${label}`} button={button(label)}>
            <Link class="option" href={hrefBy(by.toSpliced(index, 1))}>
              Remove this dimension
            </Link>
            <hr />
            {menu(index)}
          </Popover>
        );
      })}
      {property && (
        <Popover label={`Property: ${property}`} button={button(property)}>
          {names.map((name) => (
            <Link key={name} class="option" href={hrefBy(by, name)} aria-current={name === property}>
              {name}
            </Link>
          ))}
        </Popover>
      )}
      {by.length < maxDimensions && (
        <Popover
          class="button quiet"
          button={
            <>
              <Icon name="plus" /> Add a dimension
            </>
          }
        >
          {menu(by.length)}
        </Popover>
      )}
    </div>
  );
}
