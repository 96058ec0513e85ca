// The filters of a view, as chips.

import { useState } from "preact/hooks";
import {
  type Days,
  Icon,
  Link,
  Notice,
  navigate,
  Popover,
  plural,
  type SiteProps,
  useWorkspace,
} from "../parts/index.ts";
import { describe } from "./describe.ts";
import { DimensionMenu } from "./dimension-menu.tsx";
import { FilterEditor } from "./editor.tsx";
import { type Filter, is, maxFilters, operators } from "./filter.ts";
import { SegmentMenu } from "./segments.tsx";
import { useFilters } from "./use-filters.ts";
import "./filters.css";

const finishers = is("READ", "finished", "VISITOR", [{ dimension: "PAGE", op: "IS", values: [] }]);

/** `days` are those whose values are suggested. */
export function FilterBar({ site, days }: SiteProps & { days: Days }) {
  const { filters, leftOut, hrefFor } = useFilters();
  const workspace = useWorkspace();
  const [editing, setEditing] = useState<{ index: number; filter: Filter }>();
  const add = (filter: Filter) => setEditing({ index: filters.length, filter });
  const button = (
    <>
      <Icon name="filter" />
      Filter
    </>
  );
  return (
    <>
      <section class="filter-bar" aria-label="Filters">
        {filters.length < maxFilters && (
          <Popover label="Add a filter" button={button}>
            <button type="button" class="option" onClick={() => add(finishers)}>
              Readers who finished a post…
            </button>
            <hr />
            <DimensionMenu>
              {({ name, label, kind }) => (
                <button
                  key={name}
                  type="button"
                  class="option"
                  onClick={() =>
                    add({ ...is(name, "", kind === "ACTION" ? "SESSION" : "EVENT"), values: [] })
                  }
                >
                  {label}
                </button>
              )}
            </DimensionMenu>
          </Popover>
        )}
        {workspace.me.link?.where.map((filter) => (
          <span
            key={describe(workspace, filter)}
            class="chip fixed"
            title="This link shows only these figures"
          >
            <Icon name="link" />
            <span class="clip">{describe(workspace, filter)}</span>
          </span>
        ))}
        {filters.map((filter, index) => (
          <Chip
            // biome-ignore lint/suspicious/noArrayIndexKey: a chip that is changed must keep the focus.
            key={index}
            filter={filter}
            onEdit={() => setEditing({ index, filter })}
            hrefWith={(...changed) => hrefFor(filters.toSpliced(index, 1, ...changed))}
          />
        ))}
        {filters.length > 1 && (
          <Link class="button quiet" href={hrefFor([])}>
            Clear filters
          </Link>
        )}
        {workspace.member && <SegmentMenu site={site} />}
      </section>
      {leftOut > 0 && (
        <Notice tone="warning">
          Left out: {plural(leftOut, "filter")} of this address, not understood or past the most of{" "}
          {maxFilters}.
        </Notice>
      )}
      {editing && (
        <FilterEditor
          site={site}
          days={days}
          initial={editing.filter}
          title={editing.index < filters.length ? "Edit the filter" : "Add a filter"}
          onApply={(filter) => navigate(hrefFor(filters.toSpliced(editing.index, 1, filter)))}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

interface ChipProps {
  filter: Filter;
  onEdit(): void;
  /** Links to the view with these in the chip's place. */
  hrefWith(...changed: Filter[]): string;
}

function Chip({ filter, onEdit, hrefWith }: ChipProps) {
  const text = describe(useWorkspace(), filter);
  const op = operators[filter.op].opposite;
  return (
    <span class="chip">
      <button type="button" class="clip" title={`Edit: ${text}`} onClick={onEdit}>
        {text}
      </button>
      {op && (
        <Link href={hrefWith({ ...filter, op })} title="Negate" aria-label={`Negate: ${text}`}>
          <Icon name="not" />
        </Link>
      )}
      <Link href={hrefWith()} title="Remove" aria-label={`Remove: ${text}`}>
        <Icon name="close" />
      </Link>
    </span>
  );
}
