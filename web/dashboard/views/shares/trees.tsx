// A list of referral chains, each of which opens into its tree.

import type { ComponentChildren } from "preact";
import {
  allRows,
  Code,
  CsvButton,
  count,
  Empty,
  Icon,
  Loaded,
  moment,
  type Query,
  ShowMore,
  type SiteOf,
  type SiteProps,
  useFirst,
  useParam,
} from "../../parts/index.ts";
import { useReport } from "../reports.ts";
import { Branch, branches, Conversions, type Node, pageName, type TreeScope } from "./branch.tsx";
import { networkName } from "./networks.ts";
import { ChainRoots, Chains, type ChainsData } from "./shares.gen.ts";
import "./trees.css";

export type TreesQuery = Query<SiteOf<ChainsData>>;

const name = "Chains";

export function useTrees(scope: TreeScope, listed: number): TreesQuery {
  const [afterBranch] = useParam("after");
  // One child more than is shown tells whether there is a next page.
  const shape = scope.token ? { branches: branches.alone + 1, afterBranch } : { branches: branches.listed };
  return useReport(Chains, { ...scope, ...shape, first: useFirst(name, listed) });
}

function noTrees({ token, search, trackedOnly, convertedOnly }: TreeScope, days: number): ComponentChildren {
  if (token) return <Empty title="This share is not known">It may be over {days} days old, or erased.</Empty>;
  if (search) {
    return (
      <Empty title="No share matches">
        Search looks at titles, paths and networks, and takes a pasted link. A longer range may find more.
      </Empty>
    );
  }
  if (trackedOnly)
    return <Empty title={`No tracked links in the last ${days} days`}>An editor can make one.</Empty>;
  return (
    <Empty title={convertedOnly ? "No chain converted in this range" : "No chains in this range"}>
      A chain starts when a reader uses a button marked <code>data-telemetry-share</code>, or when the team
      posts a tracked link.
    </Empty>
  );
}

async function chainRows(scope: TreeScope) {
  const roots = await allRows(ChainRoots, scope, (site) => site.referralChains);
  return [
    [
      ...["First shared", "Page", "Title", "Network", "Token", "Tracked link"],
      ...["Landings", "Landings in the chain", "Form submits in the chain"],
    ],
    ...roots.map((root) => [
      ...[root.sharedAt, root.path, root.title, root.network, root.token, root.trackedUrl],
      ...[root.landings, root.reach, root.chainConversions],
    ]),
  ];
}

export function Trees({ site, scope, query }: SiteProps & { scope: TreeScope; query: TreesQuery }) {
  return (
    <Loaded query={query} height={420}>
      {({ referralChains: { trees, pageInfo } }) =>
        trees.length === 0 ? (
          noTrees(scope, site.eventRetentionDays)
        ) : (
          <>
            <ul class="trees">
              {trees.map((root, index) => (
                <Tree key={root.token} site={site} scope={scope} root={root} open={index === 0} />
              ))}
            </ul>
            <div class="panel-foot">
              {pageInfo.hasNextPage && <ShowMore name={name} shown={trees.length} />}
              <CsvButton name={name} rows={() => chainRows(scope)} />
            </div>
          </>
        )
      }
    </Loaded>
  );
}

interface TreeProps extends SiteProps {
  scope: TreeScope;
  root: Node & { trackedUrl: string | null };
  open: boolean;
}

function Tree({ site, scope, root, open }: TreeProps) {
  const [network, time] = [networkName(root.network), moment(root.sharedAt, site.timeZone)];
  const [heading, ...notes] = scope.sharedPath ? [network, time] : [pageName(root), network, time];
  return (
    <li>
      <details open={open}>
        <summary>
          <Icon name="chevron" />
          <span class="tree-name" title={root.path}>
            <b class="clip">{heading}</b>
            <span class="clip note">
              {[...notes, ...(root.trackedUrl ? ["Tracked link"] : [])].join(" · ")}
            </span>
          </span>
          <Conversions count={root.chainConversions} />
          <span class="reach">
            <b>{count(root.reach)}</b> <span class="note">reach</span>
          </span>
        </summary>
        {root.trackedUrl && <Code label="link">{root.trackedUrl}</Code>}
        <ul class="tree">
          <Branch site={site} scope={scope} node={root} />
        </ul>
      </details>
    </li>
  );
}

export const chainsHelp =
  "Each dot is a share, under the share by which its author arrived. Reach is the landings of a whole chain. Green branches lead to a form submit. Readers stay anonymous.";

export const filteredChains =
  "The shares made in this range that fit the filters, each with all that followed from it.";
