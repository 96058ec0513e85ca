import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { degradedAnswers } from "../api/use-query.ts";
import { useCell } from "../cell.ts";
import { Notice } from "../parts/index.ts";
import { useRoute } from "../router.ts";
import { Header } from "./header.tsx";
import { screenFor } from "./screens.tsx";
import { useWorkspace } from "./workspace.ts";
import "./frame.css";

export function Frame() {
  const route = useRoute();
  const workspace = useWorkspace();
  const { sites, admin, server } = workspace;
  const { site, tabs, content } = screenFor(route, sites, workspace);
  const degraded = useCell(degradedAnswers) > 0;
  const path = route.segments.join("/");

  // A link that led to another view has gone from the page, and the keyboard would start again from the top.
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  useEffect(() => {
    if (shown.current !== path && document.activeElement === document.body)
      main.current?.focus({ preventScroll: true });
    shown.current = path;
  }, [path]);

  return (
    <>
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        Skip to the view
      </button>
      <Header site={site} tabs={tabs} />
      <main ref={main} class="stack view" tabIndex={-1}>
        {admin && site && server.sitesSharingOrigin.includes(site.slug) && (
          <Notice tone="warning">
            This site has the same origin as the dashboard, so any script on its pages can act as you. Give
            Dogear a host of its own, and proxy only its scripts and collection routes under the site's.
          </Notice>
        )}
        {server.untrustedProxy && (
          <Notice tone="warning">
            Requests come through a proxy at {server.untrustedProxy} that Dogear does not trust, so all
            visitors share one rate limit and one country. Add it to <code>DOGEAR_TRUSTED_PROXIES</code>.
          </Notice>
        )}
        {degraded && (
          <Notice tone="warning">
            The mirror database is down or behind, so the primary answered. The figures are right, but may
            load slowly.
          </Notice>
        )}
        <Guarded key={path}>{content}</Guarded>
      </main>
    </>
  );
}

/** Keeps a fault in one view from taking the navigation with it. */
function Guarded({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary(reportError);
  if (!error) return <>{children}</>;
  return (
    <Notice tone="bad">
      This view could not be drawn. Reloading may help. The browser said: {`${error}`}
    </Notice>
  );
}
