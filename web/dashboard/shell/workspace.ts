// What every view may know: who is signed in, the server, and the sites.

import { type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Params } from "../router.ts";
import type { WorkspaceData } from "./workspace.gen.ts";

export type Site = WorkspaceData["sites"][number] & {
  /** Is set if it has more hosts than `hosts` lists, as under a shared link with conditions. */
  moreHosts?: boolean;
};

export interface SiteProps {
  site: Site;
}

/** A view of a site, at /sites/SLUG/ID. The first of a mode has the empty id. */
export interface Tab {
  id: string;
  label: string;
  View: ComponentType<SiteProps>;
  /** Left out: whoever may read the site. */
  needs?: Right;
  /** Makes it a view with no tab of its own, under the tab of this id. */
  under?: string;
}

/** What a mode's folder under views/ exports. */
export interface Mode {
  tabs: Tab[];
  /** Where an address of an earlier release now leads, if it has moved. */
  moved?(view: string, params: URLSearchParams): { view: string; params: Params } | undefined;
  /** How to send events: goes inside a panel. */
  Install: ComponentType<SiteProps>;
  /** Panels for the settings that only this mode has. */
  Settings: ComponentType<SiteProps>;
}

export const WorkspaceContext = createContext<WorkspaceData | undefined>(undefined);

/** What the caller may do. A shared link has at most the last two. */
function rightsOf({ me: { fullRole, link } }: WorkspaceData) {
  return {
    admin: fullRole === "ADMIN",
    /** To change goals, funnels, segments, tracked links and subscriptions. */
    editor: fullRole === "ADMIN" || fullRole === "EDITOR",
    /** To read what the team has saved, single conversions and properties. */
    member: !link,
    /** To read the reports that cannot be kept to a link's conditions. */
    wholeSite: !link?.where.length,
    /** To read the views of posts. */
    wholePages: link?.keepsWholePages ?? true,
  };
}

export type Rights = ReturnType<typeof rightsOf>;
export type Right = keyof Rights;

export function useWorkspace(): WorkspaceData & Rights {
  const workspace = useContext(WorkspaceContext) as WorkspaceData;
  return { ...workspace, ...rightsOf(workspace) };
}
