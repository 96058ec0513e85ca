import { useEffect, useRef, useState } from "preact/hooks";
import { revision } from "../../api/client.ts";
import {
  Badge,
  Confirm,
  count,
  Empty,
  Field,
  FieldError,
  Form,
  fullSentence,
  href,
  Link,
  Loaded,
  moment,
  mutate,
  Panel,
  Select,
  type SiteProps,
  useQuery,
  type Values,
} from "../../parts/index.ts";
import { periodName } from "../../time/comparison.ts";
import { type Format, type Import, type ImportState, Imports, UndoImport } from "./imports.gen.ts";
import { upload } from "./upload.ts";
import "./imports.css";

const states: Record<ImportState, string> = {
  UPLOADING: "Uploading",
  WAITING: "Waiting for a worker",
  RUNNING: "Importing",
  DONE: "Imported",
  FAILED: "Failed",
  UNDOING: "Being undone",
};

const isUnderWay = ({ state }: Import) => state !== "DONE" && state !== "FAILED";

export function History({ site }: SiteProps) {
  const [underWay, setUnderWay] = useState(false);
  const query = useQuery(Imports, { site: site.slug }, { everyMs: underWay ? 700 : 15_000 });
  const imports = query.data?.imports;
  const done = imports?.filter(({ state }) => state === "DONE").length;
  const doneBefore = useRef(done);
  useEffect(() => setUnderWay(imports?.some(isUnderWay) ?? false), [imports]);
  // The site's first day and its reports have changed.
  useEffect(() => {
    if ((done ?? 0) > (doneBefore.current ?? Infinity)) revision.set(revision.value + 1);
    doneBefore.current = done;
  }, [done]);
  return (
    <>
      <Panel
        title="Import history"
        note="Days on which Dogear has its own data are left out, and so are those that were imported before."
      >
        <Loaded query={query} height={220}>
          {({ importFormats }) => <Upload site={site} formats={importFormats} />}
        </Loaded>
      </Panel>
      <Panel title="Imports">
        <Loaded query={query} height={120}>
          {({ imports }) =>
            imports.length === 0 ? (
              <Empty title="Nothing has been imported" />
            ) : (
              <ul class="imports">
                {imports.map((one) => (
                  <Entry key={one.id} site={site} one={one} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}

function Upload({ site, formats }: SiteProps & { formats: Format[] }) {
  const [chosen, setChosen] = useState(formats[0]?.name);
  const send = async (form: Values) => {
    // The API names the file by its size.
    const file = form.file("bytes");
    if (!file) throw new FieldError("bytes", "choose one");
    await upload(site.slug, form.text("format"), file);
  };
  return (
    <Form submit="Upload and import" onSubmit={send} done="Uploaded">
      <Select
        label="Product"
        name="format"
        options={formats.map(({ name, product }) => ({ value: name, label: product }))}
        onChange={setChosen}
      />
      <Field
        label="File"
        name="bytes"
        type="file"
        required
        hint={`${formats.find(({ name }) => name === chosen)?.help} At most 500 MB.`}
      />
    </Form>
  );
}

function Entry({ site, one }: SiteProps & { one: Import }) {
  const { id, state, from, to, fileName } = one;
  const days = from && to ? { from, to } : undefined;
  const unchanged = state === "DONE" && !days;
  const tone = state === "FAILED" ? "bad" : days ? "good" : undefined;
  return (
    <li aria-label={fileName}>
      <div class="import-head">
        <strong>{fileName}</strong>
        <Badge tone={tone}>{unchanged ? "Nothing changed" : states[state]}</Badge>
        {state !== "RUNNING" && state !== "UNDOING" && (
          <Confirm
            quiet
            button={days ? "Undo" : "Remove"}
            title={days ? `Undo the import of ${fileName}?` : `Remove ${fileName} from the list?`}
            onConfirm={() => mutate(UndoImport, { site: site.slug, id })}
          >
            {days
              ? "All that it brought leaves the reports. Dogear's own data stays, and the file can be imported again."
              : "No report changes."}
            {days &&
              one.events > 0 &&
              " Its events stay in the totals of a day that has since passed the horizon with Dogear's own visitors on it."}
          </Confirm>
        )}
      </div>
      <p class="note">
        {one.product} · {moment(one.createdAt, site.timeZone)}
      </p>
      {isUnderWay(one) && <progress aria-label={states[state]} value={one.progress} />}
      {one.failure && <p>{fullSentence(one.failure)} Nothing was stored.</p>}
      {days && (
        <p>
          <Link href={href(`/sites/${site.slug}`, days)}>{periodName(days)}</Link>. Days of totals:{" "}
          {count(one.days)}.{one.events > 0 && ` Events: ${count(one.events)}.`}
        </p>
      )}
      {one.notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
      {one.badCount > 0 && (
        <details class="note">
          <summary>Bad rows, left out: {count(one.badCount)}</summary>
          {one.badRows.map((row) => (
            <p key={row}>{row}</p>
          ))}
        </details>
      )}
    </li>
  );
}
