// Which path shows what. server/home.go lists the same areas.

import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Empty, href, Link, navigate, Panel, siteHref, View } from "../parts/index.ts";
import type { Route } from "../router.ts";
import { settingsPage } from "../views/settings/settings.tsx";
import { settingsTabs } from "../views/site-settings/tabs.tsx";
import { AddSite } from "../views/sites/add-site.tsx";
import { Sites } from "../views/sites/sites.tsx";
import type { TabLink } from "./header.tsx";
import { modes } from "./modes.ts";
import { Waiting } from "./waiting.tsx";
import type { Rights, Site } from "./workspace.ts";

interface Screen {
  site?: Site;
  tabs: TabLink[];
  content: ComponentChildren;
}

const missing = (
  <View title="Not found">
    <Panel>
      <Empty title="There is nothing at this address">
        It may have been deleted, or your account may not have access.{" "}
        <Link href={href("/")}>See your sites</Link>.
      </Empty>
    </Panel>
  </View>
);

export function screenFor({ segments, params }: Route, sites: Site[], rights: Rights): Screen {
  const [area = "sites", ...rest] = segments;
  const site = sites.find(({ slug }) => area === "sites" && slug === rest[0]);
  if (site) return siteScreen(site, rest.slice(1).join("/"), params, rights);
  if (!rights.member) return { tabs: [], content: sites[0] && <Redirect to={siteHref(sites[0].slug)} /> };
  const tabs = [
    { label: "Sites", href: href("/"), current: area !== "settings" },
    { label: "Settings", href: href("/settings"), current: area === "settings" },
  ];
  return { tabs, content: pageAt(area, rest.join("/"), rights.admin) || missing };
}

/** Returns nothing if there is no such page for this role. */
function pageAt(area: string, rest: string, admin: boolean): ComponentChildren {
  if (area === "settings") return settingsPage(rest, admin);
  if (rest) return null;
  return area === "sites" ? <Sites /> : area === "add-site" && admin && <AddSite />;
}

function siteScreen(site: Site, view: string, params: URLSearchParams, rights: Rights): Screen {
  const views = [...modes[site.mode].tabs, ...settingsTabs(site)].filter(
    ({ needs }) => !needs || rights[needs],
  );
  const open = views.find(({ id }) => id === view);
  const tabs = views
    .filter(({ under }) => under === undefined)
    .map(({ id, label }) => ({
      label,
      href: siteHref(site.slug, id),
      current: id === (open?.under ?? open?.id),
    }));
  if (!open) return { site, tabs, content: missing };
  const moved = modes[site.mode].moved?.(view, params);
  if (moved) {
    return { site, tabs, content: <Redirect to={href(`/sites/${site.slug}/${moved.view}`, moved.params)} /> };
  }
  const content = (
    <>
      {!site.hasData && open.needs !== "admin" && <Waiting site={site} />}
      <open.View site={site} />
    </>
  );
  return { site, tabs, content };
}

function Redirect({ to }: { to: string }) {
  useLayoutEffect(() => navigate(to, { replace: true }), [to]);
  return null;
}
