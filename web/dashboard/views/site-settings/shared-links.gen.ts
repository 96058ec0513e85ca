// Generated from shared-links.graphql by `npm run build`. Do not edit.

import type { Operation } from "../../api/client.ts";

export type Condition = {
  dimension: Dimension;
  property?: string | null;
  op?: Operator;
  values: Array<string>;
  scope?: Scope;
  and?: Array<Condition> | null;
};

export type CreateSharedLinkInput = {
  site: string;
  name: string;
  where?: Array<Condition>;
  password?: string | null;
  expiresAt?: string | null;
  frameOrigins?: Array<string>;
};

export type Dimension = "HOUR" | "DAY" | "WEEK" | "MONTH" | "WEEKDAY" | "HOUR_OF_DAY" | "PAGE" | "HOST" | "CONTENT_TYPE" | "AUTHOR" | "SECTION" | "TOPIC" | "PUBLISHED" | "READ" | "STATUS" | "PREVIOUS_PAGE" | "NEXT_PAGE" | "CHANNEL" | "SOURCE" | "MEDIUM" | "REFERRER" | "CAMPAIGN" | "UTM_TERM" | "UTM_CONTENT" | "ENTRY_PAGE" | "EXIT_PAGE" | "COUNTRY" | "REGION" | "DEVICE" | "BROWSER" | "OS" | "LANGUAGE" | "LOYALTY" | "EVENT" | "PROPERTY" | "TARGET" | "GOAL" | "CTA_TARGET" | "DOWNLOAD_TARGET" | "OUTBOUND_TARGET";

export type Operator = "IS" | "IS_NOT" | "CONTAINS" | "NOT_CONTAINS" | "STARTS_WITH";

export type Scope = "EVENT" | "SESSION" | "VISITOR";

export type SharedLinkListData = {
  site: {
    sharedLinks: Array<SharedLink>;
  } | null;
};
export type SharedLinkListVariables = {
  slug: string;
};
export const SharedLinkList: Operation<SharedLinkListData, SharedLinkListVariables> = { text: "query SharedLinkList($slug:String!){site(slug:$slug){sharedLinks{...SharedLink}}}fragment SharedLink on SharedLink{id name where{...Fixed}hasPassword frameOrigins expiresAt lastUsedAt}fragment Fixed on SavedCondition{dimension property op values scope and{dimension property op values}}" };

export type CreateSharedLinkData = {
  createSharedLink: {
    url: string;
  };
};
export type CreateSharedLinkVariables = {
  input: CreateSharedLinkInput;
};
export const CreateSharedLink: Operation<CreateSharedLinkData, CreateSharedLinkVariables> = { text: "mutation CreateSharedLink($input:CreateSharedLinkInput!){createSharedLink(input:$input){url}}" };

export type RevokeSharedLinkData = {
  revokeSharedLink: boolean;
};
export type RevokeSharedLinkVariables = {
  id: string;
};
export const RevokeSharedLink: Operation<RevokeSharedLinkData, RevokeSharedLinkVariables> = { text: "mutation RevokeSharedLink($id:ID!){revokeSharedLink(id:$id)}" };

export type SharedLink = {
  id: string;
  name: string;
  where: Array<Fixed>;
  hasPassword: boolean;
  frameOrigins: Array<string>;
  expiresAt: string | null;
  lastUsedAt: string | null;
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
