// The funnels that the team has saved. `funnel` in the URL is the one that the steps started from.

import { useEffect, useState } from "preact/hooks";
import {
  Check,
  Confirm,
  Dialog,
  Field,
  Form,
  fullSentence,
  hrefWith,
  Icon,
  Link,
  mutate,
  navigate,
  Popover,
  type SiteProps,
  useParam,
  useSiteQuery,
  useWorkspace,
  type Values,
} from "../../parts/index.ts";
import {
  CreateFunnel,
  DeleteFunnel,
  SavedFunnels as List,
  type SavedFunnel,
  UpdateFunnel,
} from "./funnels.gen.ts";
import { blankPlan, type Plan, planParams, samePlan } from "./plan.ts";

const hrefOf = (funnel: SavedFunnel) => hrefWith({ ...planParams(funnel), funnel: funnel.id });
const blankHref = () => hrefWith({ ...planParams(blankPlan), funnel: "new", by: null });

export function SavedFunnels({ site, plan }: SiteProps & { plan: Plan }) {
  const { editor, member } = useWorkspace();
  const [id] = useParam("funnel");
  const [saving, setSaving] = useState(false);
  const { data, error, loading } = useSiteQuery(List, { slug: site.slug }, { skip: !member });
  const funnels = data?.funnels ?? [];
  const current = funnels.find((funnel) => funnel.id === id);

  // The view opens on a saved funnel, if it has none of its own.
  const opening = !id && plan.steps.length === 0 ? funnels[0] : undefined;
  useEffect(() => opening && navigate(hrefOf(opening), { replace: true }), [opening]);

  const changed = current && !samePlan(current, plan);
  const name = current?.name ?? "Saved funnels";
  const button = (
    <>
      <span class="clip">{name}</span>
      <Icon name="chevron" />
    </>
  );
  const remove = async (funnel: SavedFunnel) => {
    await mutate(DeleteFunnel, { id: funnel.id });
    navigate(blankHref());
  };
  if (!member) return null;
  return (
    <div class="actions saved-funnels" aria-busy={loading}>
      <Popover label={current && `Funnel: ${name}`} button={button}>
        {funnels.map((funnel) => (
          <Link key={funnel.id} class="option" href={hrefOf(funnel)} aria-current={funnel === current}>
            {funnel.name}
          </Link>
        ))}
        {funnels.length === 0 && (
          <p class="range-note">
            {error ? fullSentence(error.message) : "An editor can save a funnel for everyone."}
          </p>
        )}
        <hr />
        <Link class="option" href={blankHref()}>
          New funnel
        </Link>
      </Popover>
      {changed && <span class="note">Changed, and not saved</span>}
      {editor && plan.steps.length >= 2 && (
        <button type="button" class="button quiet" onClick={() => setSaving(true)}>
          {current && !changed ? "Rename…" : "Save…"}
        </button>
      )}
      {editor && current && (
        <Confirm quiet button="Delete" title={`Delete ${name}?`} onConfirm={() => remove(current)}>
          It goes from everyone's menu. Links that hold its steps still work.
        </Confirm>
      )}
      {saving && <SaveDialog {...{ site, plan, current }} onClose={() => setSaving(false)} />}
    </div>
  );
}

interface SaveProps extends SiteProps {
  plan: Plan;
  current?: SavedFunnel;
  onClose(): void;
}

function SaveDialog({ site, plan, current, onClose }: SaveProps) {
  const save = async (form: Values) => {
    const input = { ...plan, name: form.text("name") };
    if (current && !form.has("copy")) {
      await mutate(UpdateFunnel, { id: current.id, input });
    } else {
      const { createFunnel } = await mutate(CreateFunnel, { input: { ...input, site: site.slug } });
      navigate(hrefWith({ funnel: createFunnel.id }), { replace: true });
    }
    onClose();
  };
  return (
    <Dialog title="Save the funnel" onClose={onClose}>
      <Form submit="Save the funnel" onSubmit={save}>
        <Field
          label="Name"
          name="name"
          hint="Its steps and window are saved, for everyone who may read the site. The range and filters are not."
          defaultValue={current?.name}
          required
          autofocus
        />
        {current && (
          <Check name="copy" label="Save as a new funnel" hint={`${current.name} stays as it is.`} />
        )}
      </Form>
    </Dialog>
  );
}
