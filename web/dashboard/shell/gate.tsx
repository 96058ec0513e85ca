// Decides between the workspace and the forms that lead into it.

import { useEffect, useState } from "preact/hooks";
import { signedOut } from "../api/client.ts";
import { useQuery } from "../api/use-query.ts";
import { useCell } from "../cell.ts";
import { Loaded } from "../parts/states.tsx";
import { href, linkPath, navigate, root, useRoute } from "../router.ts";
import { Doorway } from "./doorway.tsx";
import { Enter, FirstAdmin } from "./enter.tsx";
import { Frame } from "./frame.tsx";
import { ClosedLink, Unlock } from "./shared-link.tsx";
import { SignIn } from "./sign-in.tsx";
import { LinkWorkspace, type LinkWorkspaceData, Workspace, type WorkspaceData } from "./workspace.gen.ts";
import { WorkspaceContext } from "./workspace.ts";

/** The server's other pages, which send a browser here to sign in. No other value of `next` is followed. */
const returns = new Map([
  ["jobs", "/admin/jobs/"],
  ["graphiql", "/graphiql"],
]);

/** Takes the token of a link that lets someone in out of the address bar and the history. */
function takeToken(): { name: string; value: string } | undefined {
  const [, name, value] = location.hash.match(/^#(setup|enter)=(.+)/) ?? [];
  if (!name || !value) return undefined;
  navigate(location.pathname + location.search, { replace: true });
  return { name, value };
}

export function Gate() {
  const [token, setToken] = useState(takeToken);
  // Pasting a link into a tab that already shows this page does not load it again.
  useEffect(() => {
    const pasted = () => (linkPath ? location.reload() : setToken(takeToken()));
    addEventListener("hashchange", pasted);
    return () => removeEventListener("hashchange", pasted);
  }, []);
  const out = useCell(signedOut);
  if (token) {
    const Entry = token.name === "setup" ? FirstAdmin : Enter;
    return <Entry key={token.value} token={token.value} onDone={() => setToken(undefined)} />;
  }
  if (!out) return <SignedIn />;
  return out === "locked" ? <Unlock /> : linkPath ? <ClosedLink /> : <SignIn />;
}

/** A shared link may read no settings, so it has these in their place. */
function withoutSettings(data: LinkWorkspaceData): WorkspaceData {
  return {
    ...data,
    server: {
      publicUrl: "",
      sitesSharingOrigin: [],
      untrustedProxy: null,
      sendsMail: false,
      passwords: false,
    },
    sites: data.sites.map((site) => ({
      ...site,
      origins: [],
      shareParameter: "",
      moreHosts: site.hosts.length > 0 && Boolean(data.me.link?.where.length),
    })),
  };
}

// The horizon moves at midnight, and other admins add sites.
const refreshMs = 60_000;

function SignedIn() {
  const own = useQuery(Workspace, {}, { everyMs: refreshMs, skip: Boolean(linkPath) });
  // Its hosts can take a pass over every retained day, at the link's expense.
  const shared = useQuery(LinkWorkspace, {}, { everyMs: 30 * refreshMs, skip: !linkPath });
  const query = linkPath ? { ...shared, data: shared.data && withoutSettings(shared.data) } : own;
  const next = useRoute().params.get("next") ?? "";
  const [leaveTo, role] = [returns.get(next), own.data?.me.fullRole];
  useEffect(() => {
    if (!role || !leaveTo) return;
    if (next === "jobs" && role !== "ADMIN") navigate(href("/settings/jobs"), { replace: true });
    else location.replace(root + leaveTo);
  }, [role, next, leaveTo]);

  if (!query.data && (query.error || query.slow)) {
    return (
      <Doorway title="Dogear is not answering">
        <Loaded query={query}>{() => null}</Loaded>
      </Doorway>
    );
  }
  if (!query.data || (role && leaveTo)) return null;
  return (
    <WorkspaceContext.Provider value={query.data}>
      <Frame />
    </WorkspaceContext.Provider>
  );
}
