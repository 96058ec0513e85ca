// Every kind of action, with the targets and properties of the one that is picked.

import { useState } from "preact/hooks";
import { type Filter, is } from "../../filters/filter.ts";
import { Columns, hrefWith, Icon, type SiteProps, useParam, useWorkspace } from "../../parts/index.ts";
import { useQuestion } from "../question.ts";
import { ReportView } from "../report-view.tsx";
import { GoalDialog, type GoalDraft } from "./goal-dialog.tsx";
import { OutcomeLinks } from "./outcome-links.tsx";
import { Properties, ValuesPanel } from "./properties.tsx";

const anyAction: Filter = { ...is("EVENT", "pageview"), op: "IS_NOT" };

export function Events({ site }: SiteProps) {
  const question = useQuestion(site);
  const { editor } = useWorkspace();
  const [picked] = useParam("event");
  const [draft, setDraft] = useState<GoalDraft>();
  const among = [picked ? is("EVENT", picked) : anyAction];
  const shared = { question, counted: "actions" } as const;
  const makeGoal = editor && picked && (
    <button type="button" class="button" onClick={() => setDraft({ name: picked, where: among })}>
      <Icon name="flag" />
      Make it a goal
    </button>
  );
  return (
    <ReportView
      imported
      title="Events"
      lede="What readers did besides reading. Pick an event for its targets and properties."
      question={question}
      actions={<OutcomeLinks site={site} />}
    >
      <Columns>
        <ValuesPanel
          {...shared}
          title="Events"
          by="EVENT"
          among={[anyAction]}
          link={(name) => ({
            href: hrefWith({ event: name === picked ? null : name }),
            selected: name === picked,
          })}
          empty="No actions in this range"
          actions={makeGoal}
        />
        <div class="stack">
          <ValuesPanel
            {...shared}
            title="Targets"
            by="TARGET"
            among={among}
            empty="No actions in this range"
          />
          <Properties {...shared} among={among} />
        </div>
      </Columns>
      {draft && <GoalDialog site={site} draft={draft} onClose={() => setDraft(undefined)} />}
    </ReportView>
  );
}
