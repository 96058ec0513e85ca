// The brief as it is sent, for any week or month that is over.

import { writeFilters } from "../../filters/filter.ts";
import { type Segment, Segments } from "../../filters/segments.gen.ts";
import {
  addDays,
  href,
  hrefWith,
  Icon,
  isDay,
  Link,
  Loaded,
  Menu,
  monthStart,
  Panel,
  type SiteProps,
  Switch,
  today,
  useParam,
  useSiteQuery,
  useWorkspace,
  View,
  weekStart,
} from "../../parts/index.ts";
import { BriefText, type Written } from "./brief.gen.ts";
import { Subscriptions } from "./subscriptions.tsx";
import "./brief.css";

const periods = [
  { value: "week", label: "Week" },
  { value: "month", label: "Month" },
];

export function Brief({ site }: SiteProps) {
  const { editor } = useWorkspace();
  const period = useParam("period")[0] === "month" ? "MONTH" : "WEEK";
  const [[asked = null], [segmentId]] = [useParam("day"), useParam("segment")];
  // A day of the period under way gives the latest that is over.
  const unfinished = (period === "WEEK" ? weekStart : monthStart)(today(site.timeZone));
  const day = isDay(asked) && asked < unfinished ? asked : undefined;
  const query = useSiteQuery(BriefText, { slug: site.slug, period, day, segment: segmentId });
  const segments = useSiteQuery(Segments, { slug: site.slug }).data?.segments ?? [];
  const shown = query.data?.brief;
  const actions = (
    <>
      {shown && site.firstDay && shown.from > site.firstDay && (
        <Link class="button quiet" href={hrefWith({ day: addDays(shown.from, -1) })}>
          <Icon name="back" /> Earlier
        </Link>
      )}
      {shown && addDays(shown.to, 1) < unfinished && (
        <Link class="button quiet" href={hrefWith({ day: addDays(shown.to, 1) })}>
          Later <Icon name="arrow" />
        </Link>
      )}
      <Switch label="Period" param="period" options={periods} />
      {segments.length > 0 && (
        <Menu
          label="Segment"
          param="segment"
          options={[
            { value: "", label: "The whole site" },
            ...segments.map(({ id, name }) => ({ value: id, label: name })),
          ]}
        />
      )}
      <button type="button" class="button" onClick={() => print()}>
        Print
      </button>
    </>
  );
  return (
    <View title={shown?.title ?? "Brief"} lede={shown?.subtitle} actions={actions}>
      <Panel class="brief">
        <Loaded query={query} height={500}>
          {({ brief }) => (
            <Text site={site} brief={brief} segment={segments.find(({ id }) => id === segmentId)} />
          )}
        </Loaded>
      </Panel>
      {editor && <Subscriptions site={site} segments={segments} />}
    </View>
  );
}

function Text({ site, brief, segment }: SiteProps & { brief: Written; segment?: Segment }) {
  const same = { from: brief.from, to: brief.to, filter: writeFilters(segment?.where ?? []) };
  return (
    <>
      <div class="brief-summary">
        {brief.summary.map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
      </div>
      {brief.figures.length > 0 && (
        <dl class="brief-figures">
          {brief.figures.map(({ name, label, text, change }) => (
            <div key={name}>
              <dt class="note">{label}</dt>
              <dd>
                <Link href={href(`/sites/${site.slug}`, { ...same, metric: name })}>{text}</Link>
              </dd>
              <dd class="note">{change}</dd>
            </div>
          ))}
        </dl>
      )}
      <div class="brief-sections">
        {brief.sections.map(({ name, title, note, rows }) => (
          <section key={name} aria-label={title}>
            <h2>{title}</h2>
            <p class="note">{note}</p>
            <ul>
              {rows.map(({ label, key, host, text }) => (
                <li key={host + key}>
                  {name === "sources" ? (
                    <bdi>{label}</bdi>
                  ) : (
                    <Link href={href(`/sites/${site.slug}/page`, { path: key, host, ...same })}>
                      <bdi>{label}</bdi>
                    </Link>
                  )}
                  <p>{text}</p>
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </>
  );
}
