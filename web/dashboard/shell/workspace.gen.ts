// Generated from workspace.graphql by `npm run build`. Do not edit.

import type { Operation } from "../api/client.ts";

export type Dimension = "HOUR" | "DAY" | "WEEK" | "MONTH" | "WEEKDAY" | "HOUR_OF_DAY" | "PAGE" | "HOST" | "CONTENT_TYPE" | "AUTHOR" | "SECTION" | "TOPIC" | "PUBLISHED" | "READ" | "STATUS" | "PREVIOUS_PAGE" | "NEXT_PAGE" | "CHANNEL" | "SOURCE" | "MEDIUM" | "REFERRER" | "CAMPAIGN" | "UTM_TERM" | "UTM_CONTENT" | "ENTRY_PAGE" | "EXIT_PAGE" | "COUNTRY" | "REGION" | "DEVICE" | "BROWSER" | "OS" | "LANGUAGE" | "LOYALTY" | "EVENT" | "PROPERTY" | "TARGET" | "GOAL" | "CTA_TARGET" | "DOWNLOAD_TARGET" | "OUTBOUND_TARGET";

export type DimensionKind = "TIME" | "PAGE" | "VIEW" | "SESSION" | "ACTION";

export type ExploreOrder = "KEY" | "VISITORS" | "SESSIONS" | "VIEWS" | "REAL_READS" | "REAL_READ_RATE" | "FINISHES" | "FINISH_RATE" | "MEDIAN_ENGAGED_SECONDS" | "ENGAGED_SECONDS" | "BOUNCE_RATE" | "ACTIONS" | "SHARES" | "CTA_CLICKS" | "DOWNLOADS" | "OUTBOUND_CLICKS" | "CONVERSIONS" | "CONVERSION_RATE" | "VALUE";

export type MetricUnit = "COUNT" | "RATE" | "SECONDS" | "MONEY";

export type Operator = "IS" | "IS_NOT" | "CONTAINS" | "NOT_CONTAINS" | "STARTS_WITH";

export type Role = "ADMIN" | "EDITOR" | "VIEWER" | "WRITER";

export type Scope = "EVENT" | "SESSION" | "VISITOR";

export type SiteMode = "ENGAGEMENT" | "APP" | "AGGREGATE";

export type WorkspaceData = {
  me: Me;
  server: {
    publicUrl: string;
    sitesSharingOrigin: Array<string>;
    untrustedProxy: string | null;
    sendsMail: boolean;
    passwords: boolean;
  };
  sites: Array<SharedSite & {
    origins: Array<string>;
    shareParameter: string;
  }>;
  dimensions: Array<DimensionInfo>;
  metrics: Array<MetricInfo>;
};
export type WorkspaceVariables = Record<string, never>;
export const Workspace: Operation<WorkspaceData, WorkspaceVariables> = { text: "query Workspace{me{...Me}server{publicUrl sitesSharingOrigin untrustedProxy sendsMail passwords}sites{...SharedSite origins shareParameter}dimensions{...DimensionInfo}metrics{...MetricInfo}}fragment Me on Caller{fullRole userId email hasPassword link{name keepsWholePages where{...Fixed}}}fragment SharedSite on Site{slug mode timeZone dailyIds isDemo createdAt horizon eventRetentionDays hasData firstDay imported{from to products}importedEvents{from to products}currency hosts}fragment DimensionInfo on DimensionInfo{name label description kind isPath inHistory offered}fragment MetricInfo on MetricInfo{name order label description unit offered}fragment Fixed on SavedCondition{dimension property op values scope and{dimension property op values}}" };

export type LinkWorkspaceData = {
  me: Me;
  sites: Array<SharedSite>;
  dimensions: Array<DimensionInfo>;
  metrics: Array<MetricInfo>;
};
export type LinkWorkspaceVariables = Record<string, never>;
export const LinkWorkspace: Operation<LinkWorkspaceData, LinkWorkspaceVariables> = { text: "query LinkWorkspace{me{...Me}sites{...SharedSite}dimensions{...DimensionInfo}metrics{...MetricInfo}}fragment Me on Caller{fullRole userId email hasPassword link{name keepsWholePages where{...Fixed}}}fragment SharedSite on Site{slug mode timeZone dailyIds isDemo createdAt horizon eventRetentionDays hasData firstDay imported{from to products}importedEvents{from to products}currency hosts}fragment DimensionInfo on DimensionInfo{name label description kind isPath inHistory offered}fragment MetricInfo on MetricInfo{name order label description unit offered}fragment Fixed on SavedCondition{dimension property op values scope and{dimension property op values}}" };

export type Me = {
  fullRole: Role;
  userId: string | null;
  email: string | null;
  hasPassword: boolean;
  link: {
    name: string;
    keepsWholePages: boolean;
    where: Array<Fixed>;
  } | null;
};

export type HasDataData = {
  site: {
    hasData: boolean;
  } | null;
};
export type HasDataVariables = {
  slug: string;
};
export const HasData: Operation<HasDataData, HasDataVariables> = { text: "query HasData($slug:String!){site(slug:$slug){hasData}}" };

export type SharedSite = {
  slug: string;
  mode: SiteMode;
  timeZone: string;
  dailyIds: boolean;
  isDemo: boolean;
  createdAt: string;
  horizon: string;
  eventRetentionDays: number;
  hasData: boolean;
  firstDay: string | null;
  imported: {
    from: string;
    to: string;
    products: Array<string>;
  } | null;
  importedEvents: {
    from: string;
    to: string;
    products: Array<string>;
  } | null;
  currency: string;
  hosts: Array<string>;
};

export type DimensionInfo = {
  name: Dimension;
  label: string;
  description: string;
  kind: DimensionKind;
  isPath: boolean;
  inHistory: boolean;
  offered: boolean;
};

export type MetricInfo = {
  name: string;
  order: ExploreOrder;
  label: string;
  description: string;
  unit: MetricUnit;
  offered: boolean;
};

export type Fixed = {
  dimension: Dimension;
  property: string | null;
  op: Operator;
  values: Array<string>;
  scope: Scope;
  and: Array<{
    dimension: Dimension;
    property: string | null;
    op: Operator;
    values: Array<string>;
  }>;
};
