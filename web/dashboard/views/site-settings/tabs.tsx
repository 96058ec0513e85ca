// A site's settings: one tab of every mode, with a page for each subject.

import { Sections, type Site, type SiteProps, siteHref, type Tab, View } from "../../parts/index.ts";
import { useRoute } from "../../router.ts";
import { modeTexts } from "../sites/modes.ts";
import { ContentRules } from "./content-rules.tsx";
import { Erasure } from "./erasure.tsx";
import { General } from "./general.tsx";
import { History } from "./imports.tsx";
import { Install } from "./install.tsx";
import { PagesAndSources } from "./pages-and-sources.tsx";
import { SharedLinks } from "./shared-links.tsx";
import "./site-settings.css";

const general = { id: "settings", label: "General", Panels: General };
const install = { id: "install", label: "Install", Panels: Install };
const rules = { id: "rules", label: "Content rules", Panels: ContentRules };
const identity = { id: "pages-and-sources", label: "Pages and sources", Panels: PagesAndSources };
const history = { id: "history", label: "History", Panels: History };
const sharing = { id: "shared-links", label: "Shared links", Panels: SharedLinks };
const erasure = { id: "erasure", label: "Erasure", Panels: Erasure };

const pagesOf = {
  ENGAGEMENT: [general, install, identity, rules, history, sharing, erasure],
  APP: [general, install, sharing, erasure],
  AGGREGATE: [general, install, sharing],
};

export function settingsTabs(site: Site): Tab[] {
  return pagesOf[site.mode].map(({ id }) => ({
    id,
    label: "Settings",
    needs: "admin",
    under: id === general.id ? undefined : general.id,
    View: SiteSettings,
  }));
}

function SiteSettings({ site }: SiteProps) {
  const [, , view] = useRoute().segments;
  const pages = pagesOf[site.mode];
  const open = pages.find(({ id }) => id === view) ?? general;
  const links = pages.map(({ id, label }) => ({
    label,
    href: siteHref(site.slug, id),
    current: id === open.id,
  }));
  return (
    <View
      title="Site settings"
      lede={`${site.slug} · ${modeTexts[site.mode].label} · days in ${site.timeZone}`}
    >
      <Sections links={links}>
        <open.Panels site={site} />
      </Sections>
    </View>
  );
}
