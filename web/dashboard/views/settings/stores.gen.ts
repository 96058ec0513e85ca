// Generated from stores.graphql by `npm run build`. Do not edit.

import type { Operation } from "../../api/client.ts";

export type StoreHealthData = {
  storeHealth: {
    edition: string;
    rollupAgeSeconds: number;
    pendingErasures: number;
    mirror: Mirror | null;
    redis: Redis | null;
    kafka: Kafka | null;
    clickHouse: ClickHouse | null;
  };
};
export type StoreHealthVariables = Record<string, never>;
export const StoreHealth: Operation<StoreHealthData, StoreHealthVariables> = { text: "query StoreHealth{storeHealth{edition rollupAgeSeconds pendingErasures mirror{...Mirror}redis{...Redis}kafka{...Kafka}clickHouse{...ClickHouse}}}fragment Mirror on MirrorHealth{reachable answering owesErasure secondsBehind dirtyHours reconciledAt}fragment Redis on RedisHealth{reachable problem warnings usedBytes maxBytes}fragment Kafka on KafkaHealth{reachable problem warnings waitingEvents lagSeconds}fragment ClickHouse on ClickHouseHealth{reachable problem warnings sites diskBytes rollupAgeSeconds}" };

export type Mirror = {
  reachable: boolean;
  answering: boolean;
  owesErasure: boolean;
  secondsBehind: number;
  dirtyHours: number;
  reconciledAt: string | null;
};

export type Redis = {
  reachable: boolean;
  problem: string | null;
  warnings: Array<string>;
  usedBytes: number | null;
  maxBytes: number | null;
};

export type Kafka = {
  reachable: boolean;
  problem: string | null;
  warnings: Array<string>;
  waitingEvents: number | null;
  lagSeconds: number;
};

export type ClickHouse = {
  reachable: boolean;
  problem: string | null;
  warnings: Array<string>;
  sites: number;
  diskBytes: number | null;
  rollupAgeSeconds: number | null;
};
