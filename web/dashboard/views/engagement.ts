import type { Tab } from "../parts/index.ts";
import { Ai } from "./ai/ai.tsx";
import { Brief } from "./brief/brief.tsx";
import { Content } from "./content/content.tsx";
import { Conversions } from "./conversions/conversions.tsx";
import { Events } from "./conversions/events.tsx";
import { Explore } from "./explore/explore.tsx";
import { Funnels } from "./funnels/funnels.tsx";
import { Live } from "./live/live.tsx";
import { Missing } from "./missing/missing.tsx";
import { Overview } from "./overview/overview.tsx";
import { Page } from "./page/page.tsx";
import { Posts } from "./posts/posts.tsx";
import { Shares } from "./shares/shares.tsx";

export { moved } from "./moved.ts";
export { Collection as Settings } from "./site-settings/collection.tsx";
export { Snippet as Install } from "./site-settings/snippet.tsx";

export const tabs: Tab[] = [
  { id: "", label: "Overview", View: Overview },
  { id: "content", label: "Content", View: Content },
  { id: "page", label: "Page", View: Page, under: "content" },
  { id: "missing", label: "What is missing", View: Missing, under: "content", needs: "wholeSite" },
  { id: "posts", label: "Posts", View: Posts, needs: "wholePages" },
  { id: "explore", label: "Explore", View: Explore },
  { id: "shares", label: "Shares", View: Shares, needs: "wholeSite" },
  { id: "conversions", label: "Conversions", View: Conversions },
  { id: "funnels", label: "Funnels", View: Funnels, under: "conversions" },
  { id: "events", label: "Events", View: Events, under: "conversions" },
  { id: "ai", label: "AI", View: Ai, needs: "wholeSite" },
  { id: "live", label: "Live", View: Live, needs: "wholeSite" },
  { id: "brief", label: "Brief", View: Brief, needs: "member" },
];
