// Generated from lists.graphql by `npm run build`. Do not edit.

import type { Operation } from "../../api/client.ts";

export type Condition = {
  dimension: Dimension;
  property?: string | null;
  op?: Operator;
  values: Array<string>;
  scope?: Scope;
  and?: Array<Condition> | null;
};

export type DateRange = {
  from: string;
  to: string;
};

export type Dimension = "HOUR" | "DAY" | "WEEK" | "MONTH" | "WEEKDAY" | "HOUR_OF_DAY" | "PAGE" | "HOST" | "CONTENT_TYPE" | "AUTHOR" | "SECTION" | "TOPIC" | "PUBLISHED" | "READ" | "STATUS" | "PREVIOUS_PAGE" | "NEXT_PAGE" | "CHANNEL" | "SOURCE" | "MEDIUM" | "REFERRER" | "CAMPAIGN" | "UTM_TERM" | "UTM_CONTENT" | "ENTRY_PAGE" | "EXIT_PAGE" | "COUNTRY" | "REGION" | "DEVICE" | "BROWSER" | "OS" | "LANGUAGE" | "LOYALTY" | "EVENT" | "PROPERTY" | "TARGET" | "GOAL" | "CTA_TARGET" | "DOWNLOAD_TARGET" | "OUTBOUND_TARGET";

export type ExploreOrder = "KEY" | "VISITORS" | "SESSIONS" | "VIEWS" | "REAL_READS" | "REAL_READ_RATE" | "FINISHES" | "FINISH_RATE" | "MEDIAN_ENGAGED_SECONDS" | "ENGAGED_SECONDS" | "BOUNCE_RATE" | "ACTIONS" | "SHARES" | "CTA_CLICKS" | "DOWNLOADS" | "OUTBOUND_CLICKS" | "CONVERSIONS" | "CONVERSION_RATE" | "VALUE";

export type Operator = "IS" | "IS_NOT" | "CONTAINS" | "NOT_CONTAINS" | "STARTS_WITH";

export type Scope = "EVENT" | "SESSION" | "VISITOR";

export type ListData = {
  site: {
    explore: {
      totals: Counts;
      rows: Array<{
        keys: Array<string>;
        title: string | null;
        metrics: Counts & Partial<{
          finishRate: number | null;
          medianEngagedSeconds: number | null;
          conversionRate: number | null;
        }>;
        previous?: Counts | null;
      }>;
      pageInfo: {
        hasNextPage: boolean;
        endCursor: string | null;
      };
      setAside: number;
      importedLeftOut: number;
      exact: boolean;
      degraded: boolean;
    };
  } | null;
};
export type ListVariables = {
  slug: string;
  range: DateRange;
  by: Array<Dimension>;
  where?: Array<Condition>;
  compare?: DateRange | null;
  orderBy?: ExploreOrder;
  minViews?: number;
  views?: boolean;
  sessions?: boolean;
  actions?: boolean;
  quality?: boolean;
  first?: number;
  after?: string | null;
};
export const List: Operation<ListData, ListVariables> = { text: "query List($slug:String!$range:DateRange!$by:[Dimension!]!$where:[Condition!]!=[]$compare:DateRange$orderBy:ExploreOrder!=VISITORS$minViews:Int!=0$views:Boolean!=false$sessions:Boolean!=false$actions:Boolean!=false$quality:Boolean!=false$first:Int!=9$after:String){site(slug:$slug){explore(range:$range by:$by where:$where compare:$compare orderBy:$orderBy minViews:$minViews first:$first after:$after){totals{...Counts}rows{keys title metrics{...Counts ...@include(if:$quality){finishRate medianEngagedSeconds conversionRate}}previous@include(if:$quality){...Counts}}pageInfo{hasNextPage endCursor}setAside importedLeftOut exact degraded}}}fragment Counts on ExploreMetrics{visitors views@include(if:$views)sessions@include(if:$sessions)actions@include(if:$actions)}" };

export type Counts = {
  visitors: number | null;
  views?: number | null;
  sessions?: number | null;
  actions?: number | null;
};
