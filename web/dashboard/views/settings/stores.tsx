import {
  ago,
  Badge,
  count,
  duration,
  href,
  Loaded,
  Notice,
  Panel,
  sentence,
  type Tile,
  Tiles,
  useQuery,
} from "../../parts/index.ts";
import { type ClickHouse, type Kafka, type Mirror, type Redis, StoreHealth } from "./stores.gen.ts";

/** Reports follow new events within a minute, so twice that is a fault. */
const lateSeconds = 120;

export function Stores() {
  const query = useQuery(StoreHealth, {}, { everyMs: 5000 });
  return (
    <Loaded query={query} height={320}>
      {({
        storeHealth: { edition, rollupAgeSeconds, pendingErasures, mirror, redis, kafka, clickHouse },
      }) => {
        const late = rollupAgeSeconds > lateSeconds;
        return (
          <>
            <Panel
              title="Primary"
              note={edition}
              actions={<Badge tone={late ? "bad" : "good"}>{late ? "Reports are late" : "Healthy"}</Badge>}
            >
              <Tiles
                tiles={[
                  {
                    label: "Reports behind by",
                    value: rollupAgeSeconds,
                    format: duration,
                    help: "How long the oldest event that the reports do not yet show has waited. Up to a minute is normal.",
                  },
                  {
                    label: "Pending erasures",
                    value: pendingErasures,
                    help: "Erasures that some store has yet to carry out.",
                  },
                ]}
              />
              {late && (
                <Notice tone="warning">
                  After an import or a change of content rules, this passes by itself. Otherwise, check that a
                  node has the worker role, and look for <a href={href("/admin/jobs/")}>failing jobs</a>.
                </Notice>
              )}
            </Panel>
            {/* The two are never combined. */}
            {clickHouse ? (
              <ClickHousePanel clickHouse={clickHouse} />
            ) : mirror ? (
              <MirrorPanel mirror={mirror} />
            ) : (
              <Panel title="Mirror" actions={<Badge>None</Badge>}>
                <p class="muted">
                  A second database, named in <code>DOGEAR_MIRROR_URL</code>, takes the reports' load off the
                  primary. Most installations need none.
                </p>
              </Panel>
            )}
            {redis ? (
              <RedisPanel redis={redis} />
            ) : (
              <Panel title="Redis" actions={<Badge>None</Badge>}>
                <p class="muted">
                  Aggregate sites keep their counts in the Redis that <code>DOGEAR_REDIS_URL</code> names.
                  Other sites need none.
                </p>
              </Panel>
            )}
            {kafka ? (
              <KafkaPanel kafka={kafka} />
            ) : (
              <Panel title="Kafka" actions={<Badge>None</Badge>}>
                <p class="muted">
                  With <code>DOGEAR_KAFKA_BROKERS</code>, app events wait in Kafka while the primary is down.
                  Without it they go straight there.
                </p>
              </Panel>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function MirrorPanel({
  mirror: { reachable, answering, owesErasure, secondsBehind, dirtyHours, reconciledAt },
}: {
  mirror: Mirror;
}) {
  const state = !reachable
    ? "Unreachable"
    : answering
      ? "Answering reports"
      : owesErasure
        ? "Owes an erasure"
        : "Behind";
  return (
    <Panel
      title="Mirror"
      note={reconciledAt ? `Last reconciled ${ago(reconciledAt)}` : "Not yet reconciled"}
      actions={<Badge tone={reachable && answering ? "good" : "bad"}>{state}</Badge>}
    >
      <Tiles
        tiles={[
          {
            label: "Behind by",
            value: secondsBehind,
            format: duration,
            help: "How long the oldest event that its reports may lack has waited.",
          },
          {
            label: "Hours to repair",
            value: dirtyHours,
            format: count,
            help: "The hours of which it may lack events. Reconciliation copies them.",
          },
        ]}
      />
      {!(reachable && answering) && (
        <Notice tone="warning">The primary answers reports meanwhile, and no event is lost.</Notice>
      )}
    </Panel>
  );
}

const megabytes = (bytes: number) => `${count(Math.ceil(bytes / 2 ** 20))} MiB`;

function ClickHousePanel({ clickHouse }: { clickHouse: ClickHouse }) {
  const late = (clickHouse.rollupAgeSeconds ?? 0) > lateSeconds;
  return (
    <ServicePanel
      title="ClickHouse"
      note="The events of engagement sites"
      health={clickHouse}
      late={
        late && "Its reports are late. Unless an import is running, check that a node has the worker role."
      }
      tiles={[
        {
          label: "Reports behind by",
          value: clickHouse.rollupAgeSeconds,
          format: duration,
          help: "How long the oldest event that its reports do not yet show has waited. Up to a minute is normal.",
        },
        { label: "Sites", value: clickHouse.sites, help: "The sites whose events are there." },
        {
          label: "Disk in use",
          value: clickHouse.diskBytes,
          format: megabytes,
          help: "What Dogear's tables take, on all the servers that are up.",
        },
      ]}
    />
  );
}

function RedisPanel({ redis }: { redis: Redis }) {
  return (
    <ServicePanel
      title="Redis"
      note="The counts of aggregate sites"
      health={redis}
      tiles={[
        {
          label: "Memory in use",
          value: redis.usedBytes,
          format: megabytes,
          help: "All that Redis holds, Dogear's or not.",
        },
        {
          label: "Memory limit",
          value: redis.maxBytes,
          format: megabytes,
          help: "Its maxmemory. Once that is reached, aggregate sites refuse events.",
        },
      ]}
    />
  );
}

function KafkaPanel({ kafka }: { kafka: Kafka }) {
  const late = kafka.lagSeconds > lateSeconds;
  return (
    <ServicePanel
      title="Kafka"
      note="App events on their way to the primary"
      health={kafka}
      late={late && "Events are waiting. Check that a node has the loader role, and read its log."}
      tiles={[
        {
          label: "Events waiting",
          value: kafka.waitingEvents,
          help: "The events in the topics that no loader has stored yet.",
        },
        {
          label: "Loaders behind by",
          value: kafka.waitingEvents === null ? null : kafka.lagSeconds,
          format: duration,
          help: "How long this node has seen the oldest of them wait. A few seconds is normal.",
        },
      ]}
    />
  );
}

interface ServicePanelProps {
  title: string;
  note: string;
  health: { reachable: boolean; problem: string | null; warnings: string[] };
  /** What to do, if it works but has fallen behind. */
  late?: string | false;
  tiles: Tile[];
}

function ServicePanel({
  title,
  note,
  health: { reachable, problem, warnings },
  late,
  tiles,
}: ServicePanelProps) {
  const fault = !reachable ? "Unreachable" : problem ? "Failing" : late && "Behind";
  const badge = fault ? (
    <Badge tone="bad">{fault}</Badge>
  ) : warnings.length > 0 ? (
    <Badge>Needs attention</Badge>
  ) : (
    <Badge tone="good">Healthy</Badge>
  );
  return (
    <Panel title={title} note={note} actions={badge}>
      <Tiles tiles={tiles} />
      {(problem ?? late) && <Notice tone="warning">{problem ? sentence(problem) : late}</Notice>}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {sentence(warning)}
        </Notice>
      ))}
    </Panel>
  );
}
