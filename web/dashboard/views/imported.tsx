// What a view says of the days that came from another product.

import { addDays, type Days, hrefWith, Link, Notice, plural } from "../parts/index.ts";
import { periodName } from "../time/comparison.ts";
import type { Question } from "./question.ts";

function overlap(one: Days, other: Days): Days | undefined {
  const [, from = ""] = [one.from, other.from].sort();
  const [to = ""] = [one.to, other.to].sort();
  return from <= to ? { from, to } : undefined;
}

interface ImportedProps {
  question: Question;
  /** Whether the view's figures come from `explore`, which alone counts imported totals. */
  counted?: boolean;
  compared?: Days;
}

export function ImportedNotice({ question: { site, range }, counted, compared }: ImportedProps) {
  if (!site.imported) return null;
  const products = site.imported.products.join(" and ");
  const days = overlap(site.imported, range.days);
  if (!days) {
    return counted && compared && overlap(site.imported, compared) ? (
      <Notice>The days compared with were imported from {products}, which counts in its own way.</Notice>
    ) : null;
  }
  const own = { range: null, from: addDays(days.to, 1), to: range.days.to };
  return (
    <Notice>
      Imported from {products}: {periodName(days)}.{" "}
      {counted
        ? "A visitor counts again on each imported day, and a dash is a figure that was not measured on all of the days."
        : "Imported days have only totals, so this view leaves them out."}{" "}
      {counted && site.hasData && own.from <= own.to && (
        <Link href={hrefWith(own)}>See only the days since</Link>
      )}
    </Notice>
  );
}

export function ImportedEventsNotice({
  question: { site, range },
  compared,
}: Omit<ImportedProps, "counted">) {
  const imported = site.importedEvents;
  if (!imported) return null;
  const days = overlap(imported, range.days) ?? (compared && overlap(imported, compared));
  if (!days) return null;
  return (
    <Notice>
      Events imported from {imported.products.join(" and ")}: {periodName(days)}. Reading and sharing were not
      measured, so those views add no real reads, finishes, time or shares, and lower the rates.
    </Notice>
  );
}

export function LeftOut({ days }: { days: number }) {
  if (days === 0) return null;
  return <p class="note">Without {plural(days, "imported day")}, whose totals cannot answer this.</p>;
}
