// Filters that are saved under a name, for everyone who may read the site.

import { useState } from "preact/hooks";
import {
  Confirm,
  Dialog,
  Field,
  Form,
  fullSentence,
  Icon,
  Link,
  mutate,
  Popover,
  type SiteProps,
  useSiteQuery,
  useWorkspace,
  type Values,
} from "../parts/index.ts";
import { describeAll } from "./describe.ts";
import { writeFilters } from "./filter.ts";
import { CreateSegment, DeleteSegment, type Segment, Segments, UpdateSegment } from "./segments.gen.ts";
import { useFilters } from "./use-filters.ts";

export function SegmentMenu({ site }: SiteProps) {
  const workspace = useWorkspace();
  const { filters, hrefFor } = useFilters();
  const [dialog, setDialog] = useState<"save" | "delete">();
  const { data, error } = useSiteQuery(Segments, { slug: site.slug });
  const segments = data?.segments ?? [];
  const current = segments.find(({ where }) => writeFilters(where) === writeFilters(filters));
  const close = () => setDialog(undefined);
  const opener = (opens: typeof dialog, text: string, enabled: boolean) => (
    <button type="button" class="option" disabled={!enabled} onClick={() => setDialog(opens)}>
      {text}
    </button>
  );
  const button = (
    <>
      <span class="clip">{current?.name ?? "Segments"}</span>
      <Icon name="chevron" />
    </>
  );
  return (
    <>
      <Popover class="button quiet" label={current && `Segment: ${current.name}`} button={button}>
        {segments.map((segment) => (
          <Link
            key={segment.id}
            class="option"
            href={hrefFor(segment.where)}
            title={describeAll(workspace, segment.where)}
            aria-current={segment === current}
          >
            {segment.name}
          </Link>
        ))}
        {segments.length === 0 && (
          <p class="range-note">
            {error ? fullSentence(error.message) : "A segment is a set of filters that an editor has saved."}
          </p>
        )}
        {workspace.editor && (
          <>
            <hr />
            {opener("save", "Save these filters…", filters.length > 0)}
            {opener("delete", "Delete a segment…", segments.length > 0)}
          </>
        )}
      </Popover>
      {dialog === "save" && <SaveDialog site={site} segments={segments} onClose={close} />}
      {dialog === "delete" && <DeleteDialog segments={segments} onClose={close} />}
    </>
  );
}

interface DialogProps {
  segments: Segment[];
  onClose(): void;
}

function SaveDialog({ site, segments, onClose }: SiteProps & DialogProps) {
  const { filters: where } = useFilters();
  const [typed, setTyped] = useState("");
  const replaced = segments.find(({ name }) => name.toLowerCase() === typed.trim().toLowerCase());
  const save = async (form: Values) => {
    const name = form.text("name");
    if (replaced) await mutate(UpdateSegment, { id: replaced.id, input: { name, where } });
    else await mutate(CreateSegment, { input: { site: site.slug, name, where } });
    onClose();
  };
  return (
    <Dialog title="Save as a segment" onClose={onClose}>
      <Form submit={replaced ? "Replace the segment" : "Save the segment"} onSubmit={save}>
        <p>{describeAll(useWorkspace(), where)}</p>
        <Field
          label="Name"
          name="name"
          hint={replaced ? "A segment has this name already." : "Everyone who may read the site can use it."}
          required
          autofocus
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </Form>
    </Dialog>
  );
}

function DeleteDialog({ segments, onClose }: DialogProps) {
  const registry = useWorkspace();
  return (
    <Dialog title="Delete a segment" onClose={onClose}>
      <ul class="segments">
        {segments.map(({ id, name, where }) => (
          <li key={id}>
            <div class="two-lines">
              <b>{name}</b>
              <span class="note">{describeAll(registry, where)}</span>
            </div>
            <Confirm
              quiet
              button="Delete"
              title={`Delete ${name}?`}
              onConfirm={() => mutate(DeleteSegment, { id })}
            >
              It goes from everyone's menu, and its briefs and alerts end. Links that hold its filters still
              work.
            </Confirm>
          </li>
        ))}
      </ul>
      {segments.length === 0 && <p class="muted">No segment is left.</p>}
    </Dialog>
  );
}
