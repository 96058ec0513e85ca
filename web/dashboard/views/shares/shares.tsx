import { channels, isChannel } from "../../filters/channels.ts";
import { is } from "../../filters/filter.ts";
import { plainValues } from "../../filters/ignoring.tsx";
import {
  both,
  decimal,
  Loaded,
  Menu,
  Panel,
  percent,
  plural,
  ratio,
  type SiteProps,
  Tiles,
  useParam,
  useWorkspace,
} from "../../parts/index.ts";
import { List } from "../lists/list.tsx";
import { List as ListQuery } from "../lists/lists.gen.ts";
import { Inexact } from "../lists/notes.tsx";
import type { ListDefinition } from "../lists/request.ts";
import { type Question, useQuestion } from "../question.ts";
import { ReportView } from "../report-view.tsx";
import { horizon, useReport } from "../reports.ts";
import { useChainChoices } from "./chain-choices.tsx";
import { OneShare } from "./one-share.tsx";
import { TrackedLink } from "./tracked-link.tsx";
import { chainsHelp, filteredChains, Trees, useTrees } from "./trees.tsx";
import "./shares.css";

const arrivals: ListDefinition = { title: "How readers arrive", dimensions: ["CHANNEL"], count: "sessions" };
const campaigns: ListDefinition = {
  title: "Campaigns",
  dimensions: ["CAMPAIGN"],
  count: "sessions",
  withoutBlank: "No campaigns in this range",
};

export function Shares({ site }: SiteProps) {
  const question = useQuestion(site, { limit: horizon(site, "Chains") });
  const [token] = useParam("token");
  return token ? (
    <OneShare key={token} question={question} token={token} />
  ) : (
    <AllShares question={question} />
  );
}

function AllShares({ question }: { question: Question }) {
  const { site, range, where } = question;
  const { editor } = useWorkspace();
  const scope = { slug: site.slug, range: range.days };
  const { treeScope, which, refinements } = useChainChoices(scope, where);
  const chains = useTrees(treeScope, 14);
  const mix = useReport(ListQuery, { ...scope, where, by: ["CHANNEL"], sessions: true });
  const sessions = mix.data?.explore.totals.sessions;
  const dark = mix.data?.explore.rows.find(({ keys }) => keys[0] === "DARK_SOCIAL")?.metrics.sessions ?? 0;
  return (
    <ReportView
      title="Shares"
      question={question}
      compared={question.params.has("quality") ? [] : undefined}
      actions={editor && <TrackedLink site={site} />}
    >
      <Panel>
        <Loaded query={both(chains, mix)} height={90}>
          {([{ referralChains: totals }]) => (
            <Tiles
              tiles={[
                { label: "Links shared", value: totals.shares, help: "Links first shared in this range." },
                {
                  label: "Landings",
                  value: totals.landings,
                  help: "Visits to a shared link by anyone but the reader who shared it.",
                  note: totals.shares ? `${decimal(ratio(totals.landings, totals.shares))} a link` : "",
                },
                {
                  label: "Form submits",
                  value: totals.conversions,
                  help: "Forms submitted by someone who had landed on a shared link, however long before. Each counts in the chain of their latest landing.",
                  note: "after a shared link",
                },
                {
                  label: "Dark social",
                  value: sessions ? ratio(dark, sessions) : null,
                  format: percent,
                  help: channels.DARK_SOCIAL.meaning,
                  note: `${plural(dark, "session")}, inferred`,
                },
                {
                  label: "Untraced landings",
                  value: where.length > 0 ? null : totals.untracedLandings,
                  help: `Visits by a link whose share was never recorded, is over ${site.eventRetentionDays} days old, or was erased. Filters are on shares, so they leave no figure.`,
                },
              ]}
            />
          )}
        </Loaded>
        <Inexact question={question} exact={chains.data?.referralChains.exact ?? true} />
      </Panel>
      <div class="columns shares">
        <Panel title="Chains" help={chainsHelp} note={where.length > 0 && filteredChains} actions={which}>
          {refinements}

          <Trees site={site} scope={treeScope} query={chains} />
        </Panel>
        <div class="stack">
          <List question={question} list={arrivals} />
          <Sources question={question} />
          <List question={question} list={campaigns} />
        </div>
      </div>
    </ReportView>
  );
}

const channelOptions = [
  { value: "", label: "All channels" },
  ...Object.entries(channels).map(([value, { label }]) => ({ value, label })),
];

/** The sources of all channels, or of one. Dark social has none, so it shows the pages that it lands on. */
function Sources({ question }: { question: Question }) {
  const [picked] = useParam("sources");
  const channel = [picked, plainValues(question.where, ["CHANNEL"]).values.CHANNEL].find(isChannel);
  const list: ListDefinition = {
    title: channel ? channels[channel].label : "Sources",
    dimensions: [channel === "DARK_SOCIAL" ? "ENTRY_PAGE" : "SOURCE"],
    count: "sessions",
    where: isChannel(picked) ? [is("CHANNEL", picked)] : [],
  };
  return (
    <List
      {...{ question, list }}
      note={channel && channels[channel].meaning}
      actions={(picked || !channel) && <Menu label="Sources of" param="sources" options={channelOptions} />}
    />
  );
}
