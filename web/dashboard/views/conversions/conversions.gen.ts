// Generated from conversions.graphql by `npm run build`. Do not edit.

import type { Operation } from "../../api/client.ts";

export type Condition = {
  dimension: Dimension;
  property?: string | null;
  op?: Operator;
  values: Array<string>;
  scope?: Scope;
  and?: Array<Condition> | null;
};

export type CreateGoalInput = {
  site: string;
  name: string;
  where: Array<Condition>;
};

export type DateRange = {
  from: string;
  to: string;
};

export type Dimension = "HOUR" | "DAY" | "WEEK" | "MONTH" | "WEEKDAY" | "HOUR_OF_DAY" | "PAGE" | "HOST" | "CONTENT_TYPE" | "AUTHOR" | "SECTION" | "TOPIC" | "PUBLISHED" | "READ" | "STATUS" | "PREVIOUS_PAGE" | "NEXT_PAGE" | "CHANNEL" | "SOURCE" | "MEDIUM" | "REFERRER" | "CAMPAIGN" | "UTM_TERM" | "UTM_CONTENT" | "ENTRY_PAGE" | "EXIT_PAGE" | "COUNTRY" | "REGION" | "DEVICE" | "BROWSER" | "OS" | "LANGUAGE" | "LOYALTY" | "EVENT" | "PROPERTY" | "TARGET" | "GOAL" | "CTA_TARGET" | "DOWNLOAD_TARGET" | "OUTBOUND_TARGET";

export type ExploreOrder = "KEY" | "VISITORS" | "SESSIONS" | "VIEWS" | "REAL_READS" | "REAL_READ_RATE" | "FINISHES" | "FINISH_RATE" | "MEDIAN_ENGAGED_SECONDS" | "ENGAGED_SECONDS" | "BOUNCE_RATE" | "ACTIONS" | "SHARES" | "CTA_CLICKS" | "DOWNLOADS" | "OUTBOUND_CLICKS" | "CONVERSIONS" | "CONVERSION_RATE" | "VALUE";

export type Operator = "IS" | "IS_NOT" | "CONTAINS" | "NOT_CONTAINS" | "STARTS_WITH";

export type Scope = "EVENT" | "SESSION" | "VISITOR";

export type UpdateGoalInput = {
  name?: string | null;
  where?: Array<Condition> | null;
};

export type ConversionTrendData = {
  site: {
    explore: {
      totals: Outcome;
      previous: Outcome | null;
      rows: Array<{
        keys: Array<string>;
        imported: boolean;
        metrics: Outcome;
        previous: Outcome | null;
      }>;
      importedLeftOut: number;
      exact: boolean;
      degraded: boolean;
    };
  } | null;
};
export type ConversionTrendVariables = {
  slug: string;
  range: DateRange;
  where?: Array<Condition>;
  goal?: string | null;
  compare?: DateRange | null;
  grain?: Dimension;
};
export const ConversionTrend: Operation<ConversionTrendData, ConversionTrendVariables> = { text: "query ConversionTrend($slug:String!$range:DateRange!$where:[Condition!]!=[]$goal:String$compare:DateRange$grain:Dimension!=DAY){site(slug:$slug){explore(range:$range where:$where goal:$goal by:[$grain]orderBy:KEY ascending:true first:750 compare:$compare){totals{...Outcome}previous{...Outcome}rows{keys imported metrics{...Outcome}previous{...Outcome}}importedLeftOut exact degraded}}}fragment Outcome on ExploreMetrics{conversions conversionRate value visitors}" };

export type GoalFiguresData = {
  site: {
    definedGoals?: Array<Goal>;
    goals: {
      totals: {
        visitors: number | null;
      };
      previous: {
        visitors: number | null;
      } | null;
      rows: Array<{
        keys: Array<string>;
        metrics: OfGoal;
        previous: OfGoal | null;
      }>;
      degraded: boolean;
    };
    periods: {
      rows: Array<{
        keys: Array<string>;
      }>;
    };
    trends: {
      rows: Array<{
        keys: Array<string>;
        metrics: {
          conversions: number | null;
        };
      }>;
      pageInfo: {
        hasNextPage: boolean;
      };
    };
  } | null;
};
export type GoalFiguresVariables = {
  slug: string;
  range: DateRange;
  where?: Array<Condition>;
  compare?: DateRange | null;
  grain?: Dimension;
  member: boolean;
};
export const GoalFigures: Operation<GoalFiguresData, GoalFiguresVariables> = { text: "query GoalFigures($slug:String!$range:DateRange!$where:[Condition!]!=[]$compare:DateRange$grain:Dimension!=DAY$member:Boolean!){site(slug:$slug){definedGoals@include(if:$member){...Goal}goals:explore(range:$range where:$where by:[GOAL]orderBy:CONVERSIONS first:1000 compare:$compare){totals{visitors}previous{visitors}rows{keys metrics{...OfGoal}previous{...OfGoal}}degraded}periods:explore(range:$range where:$where by:[$grain]orderBy:KEY ascending:true first:750){rows{keys}}trends:explore(range:$range where:$where by:[GOAL$grain]orderBy:CONVERSIONS first:1000){rows{keys metrics{conversions}}pageInfo{hasNextPage}}}}fragment OfGoal on ExploreMetrics{conversions value visitors}fragment Goal on Goal{id name where{dimension property op values}}" };

export type CreateGoalData = {
  createGoal: {
    id: string;
  };
};
export type CreateGoalVariables = {
  input: CreateGoalInput;
};
export const CreateGoal: Operation<CreateGoalData, CreateGoalVariables> = { text: "mutation CreateGoal($input:CreateGoalInput!){createGoal(input:$input){id}}" };

export type UpdateGoalData = {
  updateGoal: {
    id: string;
  };
};
export type UpdateGoalVariables = {
  id: string;
  input: UpdateGoalInput;
};
export const UpdateGoal: Operation<UpdateGoalData, UpdateGoalVariables> = { text: "mutation UpdateGoal($id:ID!$input:UpdateGoalInput!){updateGoal(id:$id input:$input){id}}" };

export type DeleteGoalData = {
  deleteGoal: boolean;
};
export type DeleteGoalVariables = {
  id: string;
};
export const DeleteGoal: Operation<DeleteGoalData, DeleteGoalVariables> = { text: "mutation DeleteGoal($id:ID!){deleteGoal(id:$id)}" };

export type ValuesData = {
  site: {
    explore: {
      rows: Array<{
        keys: Array<string>;
        metrics: {
          visitors: number | null;
          actions: number | null;
          conversions: number | null;
          value: number | null;
        };
      }>;
      pageInfo: {
        hasNextPage: boolean;
        endCursor: string | null;
      };
      degraded: boolean;
    };
  } | null;
};
export type ValuesVariables = {
  slug: string;
  range: DateRange;
  where?: Array<Condition>;
  by?: Dimension;
  property?: string | null;
  orderBy?: ExploreOrder;
  first?: number;
  after?: string | null;
};
export const Values: Operation<ValuesData, ValuesVariables> = { text: "query Values($slug:String!$range:DateRange!$where:[Condition!]!=[]$by:Dimension!=EVENT$property:String$orderBy:ExploreOrder!=ACTIONS$first:Int!=8$after:String){site(slug:$slug){explore(range:$range where:$where by:[$by]property:$property orderBy:$orderBy first:$first after:$after){rows{keys metrics{visitors actions conversions value}}pageInfo{hasNextPage endCursor}degraded}}}" };

export type Outcome = {
  conversions: number | null;
  conversionRate: number | null;
  value: number | null;
  visitors: number | null;
};

export type OfGoal = {
  conversions: number | null;
  value: number | null;
  visitors: number | null;
};

export type Goal = {
  id: string;
  name: string;
  where: Array<{
    dimension: Dimension;
    property: string | null;
    op: Operator;
    values: Array<string>;
  }>;
};
