import { useState } from "preact/hooks";
import { FilterBar } from "../../filters/bar.tsx";
import { describeAll } from "../../filters/describe.ts";
import { useFilters } from "../../filters/use-filters.ts";
import { suggestedDays } from "../../filters/value-picker.tsx";
import {
  ago,
  Code,
  Confirm,
  Dialog,
  Empty,
  Field,
  Form,
  Icon,
  Lines,
  Loaded,
  moment,
  mutate,
  NewPassword,
  Panel,
  Select,
  type Site,
  type SiteProps,
  Table,
  useSiteQuery,
  useWorkspace,
  type Values,
} from "../../parts/index.ts";
import { CreateSharedLink, RevokeSharedLink, type SharedLink, SharedLinkList } from "./shared-links.gen.ts";

export function SharedLinks({ site }: SiteProps) {
  const registry = useWorkspace();
  const query = useSiteQuery(SharedLinkList, { slug: site.slug });
  const [adding, setAdding] = useState(false);
  const shows = ({ where }: SharedLink) => describeAll(registry, where) || "The whole site";
  const add = (
    <button type="button" class="button" onClick={() => setAdding(true)}>
      <Icon name="plus" />
      Make a link
    </button>
  );
  return (
    <Panel
      title="Shared links"
      note="Each shows this site's reports, read-only, to someone with no account."
      actions={add}
    >
      {site.mode === "ENGAGEMENT" && (
        <>
          <p class="note">A new link is fixed to the filters that you choose here, such as one author.</p>
          <FilterBar site={site} days={suggestedDays(site)} />
        </>
      )}
      <Loaded query={query} height={120}>
        {({ sharedLinks }) => (
          <Table<SharedLink>
            name="Shared links"
            rows={sharedLinks}
            empty={<Empty title="No shared links yet" />}
            columns={[
              {
                label: "Name",
                fill: true,
                value: (link) => link.name,
                cell: (link) => (
                  <div class="two-lines" title={shows(link)}>
                    <span class="clip">{link.name}</span>
                    <span class="note clip">{shows(link)}</span>
                    <span class="note">{terms(site, link)}</span>
                  </div>
                ),
              },
              { label: "Shows", only: "csv", value: shows },
              {
                label: "Last used",
                only: "wide",
                value: (link) => link.lastUsedAt,
                cell: ({ lastUsedAt }) => (lastUsedAt ? ago(lastUsedAt) : "Never"),
              },
              {
                label: "Actions",
                cell: ({ id, name }) => (
                  <Confirm
                    quiet
                    button="Revoke"
                    title="Revoke this link?"
                    onConfirm={() => mutate(RevokeSharedLink, { id })}
                  >
                    <b>{name}</b> stops working at once, for everyone who has it.
                  </Confirm>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {adding && <LinkDialog site={site} onClose={() => setAdding(false)} />}
    </Panel>
  );
}

function terms({ timeZone }: Site, { expiresAt, hasPassword, frameOrigins }: SharedLink): string {
  return [
    expiresAt &&
      `${Date.parse(expiresAt) < Date.now() ? "Expired" : "Expires"} ${moment(expiresAt, timeZone)}`,
    hasPassword && "Has a password",
    frameOrigins.length > 0 && `Framed by ${frameOrigins.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

const lifetimes = [
  { value: "", label: "Never" },
  ...[1, 7, 30, 90, 365].map((days) => ({
    value: `${days}`,
    label: days === 1 ? "In a day" : `In ${days} days`,
  })),
];

function LinkDialog({ site, onClose }: SiteProps & { onClose(): void }) {
  const registry = useWorkspace();
  const { filters } = useFilters();
  const where = site.mode === "ENGAGEMENT" ? filters : [];
  const [url, setUrl] = useState<string>();
  const make = async (form: Values) => {
    const days = Number(form.text("expiresAt"));
    const input = {
      ...{ site: site.slug, name: form.text("name"), where, frameOrigins: form.lines("frameOrigins") },
      password: form.raw("password") || undefined,
      expiresAt: days ? new Date(Date.now() + days * 86_400_000).toISOString() : undefined,
    };
    setUrl((await mutate(CreateSharedLink, { input })).createSharedLink.url);
  };
  return (
    <Dialog title={url ? "Your new link" : "Make a link"} onClose={onClose}>
      {url ? (
        <>
          <p>Copy it now. It cannot be shown again.</p>
          <Code label="link">{url}</Code>
        </>
      ) : (
        <Form submit="Make the link" onSubmit={make}>
          <p>
            It will show{" "}
            <b>{where.length > 0 ? `only: ${describeAll(registry, where)}` : "the whole site"}</b>.
          </p>
          <Field
            label="Whom it is for"
            name="name"
            hint="They see this name."
            maxLength={100}
            required
            autofocus
          />
          <Select label="Expires" name="expiresAt" options={lifetimes} />
          <NewPassword label="Password (optional)" name="password" />
          <Lines
            label="Origins that may frame it (optional)"
            name="frameOrigins"
            placeholder="https://wiki.example.com"
          />
        </Form>
      )}
    </Dialog>
  );
}
