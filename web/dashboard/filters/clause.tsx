// The controls of one clause: what it is about, how it compares, and with which values.

import { useId } from "preact/hooks";
import {
  type Days,
  Definition,
  Field,
  FieldError,
  Select,
  type SiteProps,
  useWorkspace,
  type Values,
} from "../parts/index.ts";
import { namesValues } from "./describe.ts";
import { type Clause, type Dimension, type Operator, operators } from "./filter.ts";
import { hasNames } from "./names.ts";
import { dimensionOf } from "./registry.ts";
import { usePropertyNames } from "./use-names.ts";
import { ValuePicker } from "./value-picker.tsx";

export const optionsOf = (labelled: Record<string, { label: string }>) =>
  Object.entries(labelled).map(([value, { label }]) => ({ value, label }));

/** Returns the clauses of a form that is being submitted. What is still in a box counts, if nothing was chosen. */
export function submitted(form: Values, clauses: Clause[]): Clause[] {
  return clauses.map(({ dimension, property, op, values: chosen }, index) => {
    const values = chosen.length > 0 ? chosen : form.all(`typed${index}`);
    if (dimension !== "PROPERTY") return { dimension, op, values };
    if (values.length > 0 && !property) throw new FieldError(`property${index}`, "name the property");
    return { dimension, property, op, values };
  });
}

interface ClauseProps extends SiteProps {
  /** Those whose values are suggested. */
  days: Days;
  /** Numbers its controls within the form. */
  index: number;
  clause: Clause;
  /** Narrows the suggestions. */
  among?: Clause[];
  /** The dimensions on offer. Left out: all. */
  offered?(dimension: Dimension): boolean;
  autofocus: boolean;
  onChange(clause: Clause): void;
}

export function ClauseFields({ offered = () => true, onChange, ...props }: ClauseProps) {
  const { site, index, clause } = props;
  const registry = useWorkspace();
  const dimensions = registry.dimensions.filter((one) => one.offered && offered(one.name));
  return (
    <>
      <div class="clause-head">
        <Select
          label="Dimension"
          name="dimension"
          options={dimensions.map(({ name, label }) => ({ value: name, label }))}
          initial={clause.dimension}
          onChange={(name) => onChange({ dimension: name as Dimension, op: clause.op, values: [] })}
        />
        <Select
          label="Operator"
          name="op"
          options={optionsOf(operators)}
          initial={clause.op}
          onChange={(op) => onChange({ ...clause, op: op as Operator })}
        />
        {/* A description gives the values as the API writes them, which only a match on text has to know. */}
        {clause.dimension !== "PROPERTY" && !(hasNames(clause.dimension) && namesValues(clause)) && (
          <p class="note">
            <Definition>{dimensionOf(registry, clause.dimension).description}</Definition>
          </p>
        )}
      </div>
      {clause.dimension === "PROPERTY" && (
        <PropertyName
          {...{ site, index }}
          name={clause.property ?? ""}
          onChange={(property) => onChange({ ...clause, property })}
        />
      )}
      <ValuePicker key={clause.dimension} {...props} onChange={(values) => onChange({ ...clause, values })} />
    </>
  );
}

interface PropertyNameProps extends SiteProps {
  index: number;
  name: string;
  onChange(name: string): void;
}

/** Any name can be typed, since a goal may be made before its first event. */
function PropertyName({ site, index, name, onChange }: PropertyNameProps) {
  const list = useId();
  return (
    <>
      <Field
        label="Property's name"
        name={`property${index}`}
        list={list}
        maxLength={64}
        defaultValue={name}
        onInput={(event) => onChange(event.currentTarget.value.trim())}
      />
      <datalist id={list}>
        {usePropertyNames(site).map((known) => (
          <option key={known} value={known} />
        ))}
      </datalist>
    </>
  );
}
