import {
  addDays,
  BarList,
  Chart,
  Columns,
  Empty,
  type Limit,
  Loaded,
  Panel,
  type SiteProps,
  sum,
  Tiles,
  today,
  useRange,
  useSiteQuery,
  useWorkspace,
  View,
} from "../../parts/index.ts";
import { useReport } from "../reports.ts";
import { AggregateSetup, AggregateTraffic, type Counting, type Report, type Row } from "./aggregate.gen.ts";
import { Coverage } from "./coverage.tsx";

const retentionLimit = ({ retentionDays }: Counting): Limit => ({
  earliest: addDays(today("UTC"), -retentionDays),
  reason: `This site keeps its counts for ${retentionDays} days.`,
});

const coveredDays = ({ daily }: Report) => daily.filter(({ views }) => views !== null).length;

export function Traffic({ site }: SiteProps) {
  // A shared link reads no settings.
  const { member } = useWorkspace();
  const setup = useSiteQuery(AggregateSetup, { slug: site.slug }, { skip: !member });
  const counting = setup.data?.aggregateSettings;
  const range = useRange(site, counting ? retentionLimit(counting) : undefined);
  const ready = Boolean(counting) || !member;
  const query = useReport(AggregateTraffic, { slug: site.slug, range: range.days }, { skip: !ready });
  return (
    <View
      title="Traffic"
      lede="Best-effort traffic, by UTC day: anyone can block or forge a request."
      range={range}
    >
      <Loaded query={ready ? query : { ...setup, data: undefined }} height={400}>
        {({ aggregateReport: report }) => (
          <>
            <Coverage report={report} />
            {coveredDays(report) > 0 ? (
              <>
                <Totals report={report} today={range.today} />
                <Breakdowns report={report} limits={counting?.limits} goals={setup.data?.goals ?? []} />
              </>
            ) : (
              <Panel>
                <Empty title="These days are not covered">
                  There are no counts for them, not even zeros.
                </Empty>
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </View>
  );
}

const total = (rows: Row[]) => sum(rows.map(({ count }) => count));

function Totals({ report, today }: { report: Report; today: string }) {
  const { previous, daily } = report;
  return (
    <Panel>
      <Tiles
        tiles={[
          {
            label: "Views",
            value: report.views,
            previous: previous?.views,
            help: "Page loads, and changes of route in a single-page app. Totals are compared only with a period before that is wholly covered.",
          },
          {
            label: "Estimated tab sessions",
            value: report.estimatedTabSessions,
            previous: previous?.estimatedTabSessions,
            help: "Distinct browser tabs over the whole range, usually to within 2%. One person may open many.",
          },
          {
            label: "Clicks",
            value: report.clicks,
            previous: previous?.clicks,
            help: "Clicks on links to other origins. Which link was clicked is not kept.",
          },
          {
            label: "Goals reached",
            value: total(report.goals),
            previous: previous && total(previous.goals),
            help: "Each time that one of the site's goals was reached, repeats included.",
          },
        ]}
      />
      {coveredDays(report) > 1 && (
        <Chart
          today={today}
          days={daily.map(({ day }) => day)}
          series={[
            { label: "Views", values: daily.map(({ views }) => views) },
            { label: "Clicks", values: daily.map(({ clicks }) => clicks) },
          ]}
        />
      )}
    </Panel>
  );
}

const bars = (rows: Row[]) => rows.map(({ label, count }) => ({ label, value: count }));

function Breakdowns({
  report,
  limits,
  goals,
}: {
  report: Report;
  limits?: Counting["limits"];
  goals: string[];
}) {
  const byViews = (title: string, head: string, rows: Row[], help: string) => (
    <Panel title={title} help={help}>
      <BarList name={title} heads={[head, "Views"]} bars={bars(rows)} total={report.views} />
    </Panel>
  );
  const unreached = goals.filter((goal) => !report.goals.some(({ label }) => label === goal));
  return (
    <>
      <Columns>
        {byViews(
          "Pages",
          "Path",
          report.paths,
          `A day keeps its first ${limits?.paths ?? "few"} paths of up to three short, plain segments. “other” holds the rest.`,
        )}
        {byViews(
          "Referrers",
          "Host",
          report.referrers,
          `The site that linked here. A day keeps its first ${limits?.referrers ?? "few"} hosts, and “other” holds the rest. Views with no referrer are not listed.`,
        )}
      </Columns>
      <Columns>
        {byViews(
          "Campaigns",
          "Source/medium/campaign",
          report.campaigns,
          `The UTM tags of the link, which tell which link was followed and not why. A day keeps its first ${limits?.campaigns ?? "few"}, and “other” holds the rest.`,
        )}
        <Panel
          title="Goals"
          help="The goals that the site declares, and any past ones that were reached in the range."
        >
          <BarList
            name="Goals"
            heads={["Goal", "Times"]}
            bars={bars([...report.goals, ...unreached.map((label) => ({ label, count: 0 }))])}
            empty={<Empty title="No goals yet">An admin can declare them in the site's settings.</Empty>}
          />
        </Panel>
      </Columns>
    </>
  );
}
