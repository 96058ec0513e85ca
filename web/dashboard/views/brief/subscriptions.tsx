// Who gets briefs and alerts, and what became of the last.

import { useState } from "preact/hooks";
import { optionsOf } from "../../filters/clause.tsx";
import type { Segment } from "../../filters/segments.gen.ts";
import { useAction } from "../../parts/action.ts";
import {
  ago,
  Code,
  Confirm,
  Dialog,
  Empty,
  Field,
  Form,
  fullSentence,
  Icon,
  Loaded,
  moment,
  mutate,
  Notice,
  Panel,
  Select,
  type Site,
  type SiteProps,
  Table,
  useSiteQuery,
  useWorkspace,
  type Values,
} from "../../parts/index.ts";
import {
  CreateSubscription,
  DeleteSubscription,
  type Subscription,
  type SubscriptionChannel,
  type SubscriptionKind,
  SubscriptionList,
  TestSubscription,
} from "./brief.gen.ts";

const kinds: Record<SubscriptionKind, { label: string; hint: string }> = {
  WEEKLY_BRIEF: { label: "Weekly brief", hint: "Each Monday at 08:00, by the site's clock." },
  MONTHLY_BRIEF: {
    label: "Monthly brief",
    hint: "On the first of each month at 08:00, by the site's clock.",
  },
  SURGES: { label: "Alerts of surges", hint: "When a page is far above its usual rate." },
  SILENCE: { label: "Alerts of silence", hint: "When views stop at a time that usually has them." },
};

const channels: Record<SubscriptionChannel, { label: string; field: string; placeholder: string }> = {
  EMAIL: { label: "Email", field: "Address", placeholder: "name@example.com" },
  SLACK: {
    label: "Slack",
    field: "URL of the incoming webhook",
    placeholder: "https://hooks.slack.com/services/…",
  },
  WEBHOOK: { label: "Webhook", field: "URL", placeholder: "https://example.com/hooks/dogear" },
};

interface Props extends SiteProps {
  segments: Segment[];
}

function result({ timeZone }: Site, one: Subscription): string {
  const { unsubscribedAt, waiting, lastTriedAt, lastProblem, nextAt } = one;
  if (unsubscribedAt) return `Unsubscribed ${moment(unsubscribedAt, timeZone)}.`;
  return (
    [
      lastTriedAt &&
        (lastProblem
          ? `Failed ${ago(lastTriedAt)}. ${fullSentence(lastProblem)}`
          : `Sent ${ago(lastTriedAt)}.`),
      waiting > 0 ? "A message is waiting to be sent." : nextAt && `Next: ${moment(nextAt, timeZone)}.`,
    ]
      .filter(Boolean)
      .join(" ") || "Nothing has been sent yet."
  );
}

export function Subscriptions({ site, segments }: Props) {
  const query = useSiteQuery(SubscriptionList, { slug: site.slug }, { everyMs: 3000 });
  const [adding, setAdding] = useState(false);
  const testing = useAction();
  const what = ({ kind, segmentId, channel }: Subscription) =>
    [kinds[kind].label, segments.find(({ id }) => id === segmentId)?.name, channels[channel].label]
      .filter(Boolean)
      .join(" · ");
  const controls = ({ id, recipient, unsubscribedAt }: Subscription) => (
    <div class="actions">
      {!unsubscribedAt && (
        <button
          type="button"
          class="button quiet"
          onClick={() => testing.run(() => mutate(TestSubscription, { id }))}
        >
          Send a test
        </button>
      )}
      <Confirm
        quiet
        button="Delete"
        title="Delete this subscription?"
        onConfirm={() => mutate(DeleteSubscription, { id })}
      >
        <b>{recipient}</b> no longer gets it.
      </Confirm>
    </div>
  );
  const add = (
    <button type="button" class="button" onClick={() => setAdding(true)}>
      <Icon name="plus" />
      Add a recipient
    </button>
  );
  return (
    <Panel
      class="recipients"
      title="Recipients"
      note="Who gets briefs and alerts. They need no account."
      actions={add}
    >
      {testing.error && <Notice tone="bad">{testing.error}</Notice>}
      <Loaded query={query} height={120}>
        {({ subscriptions }) => (
          <Table<Subscription>
            name="Recipients"
            rows={subscriptions}
            empty={
              <Empty title="Nothing is sent yet">Add an email address, a Slack channel or a webhook.</Empty>
            }
            columns={[
              {
                label: "Recipient",
                fill: true,
                value: (one) => one.recipient,
                cell: (one) => (
                  <div class="two-lines">
                    <span class="clip">{one.recipient}</span>
                    <span class="note">{what(one)}</span>
                    <span class={one.lastProblem ? "note problem" : "note"}>{result(site, one)}</span>
                    <div class="phone">{controls(one)}</div>
                  </div>
                ),
              },
              { label: "Gets", only: "csv", value: what },
              { label: "Last result", only: "csv", value: (one) => result(site, one) },
              { label: "Actions", only: "wide", cell: controls },
            ]}
          />
        )}
      </Loaded>
      {adding && <AddDialog {...{ site, segments }} onClose={() => setAdding(false)} />}
    </Panel>
  );
}

function AddDialog({ site, segments, onClose }: Props & { onClose(): void }) {
  const { sendsMail } = useWorkspace().server;
  const [kind, setKind] = useState<SubscriptionKind>("WEEKLY_BRIEF");
  const [channel, setChannel] = useState<SubscriptionChannel>(sendsMail ? "EMAIL" : "SLACK");
  const [secret, setSecret] = useState<string>();
  const add = async (form: Values) => {
    const input = {
      site: site.slug,
      kind,
      channel,
      to: form.text("to"),
      segment: form.text("segment") || undefined,
    };
    const made = (await mutate(CreateSubscription, { input })).createSubscription;
    if (made.secret) setSecret(made.secret);
    else onClose();
  };
  return (
    <Dialog title={secret ? "The key of its signatures" : "Add a recipient"} onClose={onClose}>
      {secret ? (
        <>
          <p>
            Copy it now. It cannot be shown again. Any library for Standard Webhooks checks a message with it.
          </p>
          <Code label="key">{secret}</Code>
        </>
      ) : (
        <Form submit="Add the recipient" onSubmit={add}>
          <Select
            label="Send"
            name="kind"
            hint={kinds[kind].hint}
            options={optionsOf(kinds)}
            onChange={(chosen) => setKind(chosen as SubscriptionKind)}
          />
          {segments.length > 0 && (
            <Select
              label="About"
              name="segment"
              options={[
                { value: "", label: "The whole site" },
                ...segments.map(({ id, name }) => ({ value: id, label: name })),
              ]}
            />
          )}
          <Select
            label="By"
            name="channel"
            hint={!sendsMail && "Email needs a mail server, which whoever runs Dogear can set."}
            options={optionsOf(channels).filter(({ value }) => sendsMail || value !== "EMAIL")}
            onChange={(chosen) => setChannel(chosen as SubscriptionChannel)}
          />
          <Field
            label={channels[channel].field}
            name="to"
            placeholder={channels[channel].placeholder}
            required
          />
        </Form>
      )}
    </Dialog>
  );
}
