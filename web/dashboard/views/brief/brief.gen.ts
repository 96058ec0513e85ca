// Generated from brief.graphql by `npm run build`. Do not edit.

import type { Operation } from "../../api/client.ts";

export type BriefPeriod = "WEEK" | "MONTH";

export type CreateSubscriptionInput = {
  site: string;
  kind: SubscriptionKind;
  channel: SubscriptionChannel;
  to: string;
  segment?: string | null;
};

export type SubscriptionChannel = "EMAIL" | "SLACK" | "WEBHOOK";

export type SubscriptionKind = "WEEKLY_BRIEF" | "MONTHLY_BRIEF" | "SURGES" | "SILENCE";

export type BriefTextData = {
  site: {
    brief: Written;
  } | null;
};
export type BriefTextVariables = {
  slug: string;
  period: BriefPeriod;
  day?: string | null;
  segment?: string | null;
};
export const BriefText: Operation<BriefTextData, BriefTextVariables> = { text: "query BriefText($slug:String!$period:BriefPeriod!$day:Date$segment:ID){site(slug:$slug){brief(period:$period day:$day segment:$segment){...Written}}}fragment Written on Brief{from to title subtitle summary figures{name label text change}sections{name title note rows{label key host text}}}" };

export type SubscriptionListData = {
  site: {
    subscriptions: Array<Subscription>;
  } | null;
};
export type SubscriptionListVariables = {
  slug: string;
};
export const SubscriptionList: Operation<SubscriptionListData, SubscriptionListVariables> = { text: "query SubscriptionList($slug:String!){site(slug:$slug){subscriptions{...Subscription}}}fragment Subscription on MessageSubscription{id kind channel recipient segmentId nextAt unsubscribedAt lastTriedAt lastProblem waiting}" };

export type CreateSubscriptionData = {
  createSubscription: {
    secret: string | null;
  };
};
export type CreateSubscriptionVariables = {
  input: CreateSubscriptionInput;
};
export const CreateSubscription: Operation<CreateSubscriptionData, CreateSubscriptionVariables> = { text: "mutation CreateSubscription($input:CreateSubscriptionInput!){createSubscription(input:$input){secret}}" };

export type DeleteSubscriptionData = {
  deleteSubscription: boolean;
};
export type DeleteSubscriptionVariables = {
  id: string;
};
export const DeleteSubscription: Operation<DeleteSubscriptionData, DeleteSubscriptionVariables> = { text: "mutation DeleteSubscription($id:ID!){deleteSubscription(id:$id)}" };

export type TestSubscriptionData = {
  testSubscription: boolean;
};
export type TestSubscriptionVariables = {
  id: string;
};
export const TestSubscription: Operation<TestSubscriptionData, TestSubscriptionVariables> = { text: "mutation TestSubscription($id:ID!){testSubscription(id:$id)}" };

export type Written = {
  from: string;
  to: string;
  title: string;
  subtitle: string;
  summary: Array<string>;
  figures: Array<{
    name: string;
    label: string;
    text: string;
    change: string;
  }>;
  sections: Array<{
    name: string;
    title: string;
    note: string;
    rows: Array<{
      label: string;
      key: string;
      host: string;
      text: string;
    }>;
  }>;
};

export type Subscription = {
  id: string;
  kind: SubscriptionKind;
  channel: SubscriptionChannel;
  recipient: string;
  segmentId: string | null;
  nextAt: string | null;
  unsubscribedAt: string | null;
  lastTriedAt: string | null;
  lastProblem: string | null;
  waiting: number;
};
