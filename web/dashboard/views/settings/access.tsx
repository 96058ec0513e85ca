// A role and its sites, which users and tokens have alike.

import { useState } from "preact/hooks";
import { Badge, Check, type Column, useWorkspace, type Values } from "../../parts/index.ts";
import type { Role } from "./accounts.gen.ts";

interface Access {
  role: Role;
  sites: string[];
}

interface AccessFieldsProps {
  initial?: Access;
  /** Offers the role that only a token can have. */
  ofToken?: boolean;
}

export function AccessFields({ initial = { role: "VIEWER", sites: [] }, ofToken }: AccessFieldsProps) {
  const [role, setRole] = useState(initial.role);
  const sites = useWorkspace().sites.filter(({ mode }) => role !== "WRITER" || mode === "ENGAGEMENT");
  const choice = (value: Role) => ({
    name: "role",
    value,
    checked: role === value,
    onChange: () => setRole(value),
  });
  return (
    <>
      <fieldset>
        <legend>Role</legend>
        <Check
          type="radio"
          label="Viewer"
          hint="Reads the chosen sites, and sees no other."
          {...choice("VIEWER")}
        />
        <Check
          type="radio"
          label="Editor"
          hint="Also manages their goals, funnels, segments, tracked links, briefs and alerts."
          {...choice("EDITOR")}
        />
        {ofToken && (
          <Check
            type="radio"
            label="Writer"
            hint="Lets a server send events to the chosen sites, and do nothing else."
            {...choice("WRITER")}
          />
        )}
        <Check type="radio" label="Admin" hint="Can do everything, on every site." {...choice("ADMIN")} />
      </fieldset>
      {role !== "ADMIN" && sites.length > 0 && (
        <fieldset>
          <legend>Sites</legend>
          {sites.map(({ slug }) => (
            <Check
              key={slug}
              name="sites"
              value={slug}
              label={slug}
              defaultChecked={initial.sites.includes(slug)}
            />
          ))}
        </fieldset>
      )}
    </>
  );
}

export function accessOf(form: Values): Access {
  return { role: form.text("role") as Role, sites: form.all("sites") };
}

const verbs: Partial<Record<Role, string>> = { WRITER: "Writes to ", EDITOR: "Edits " };

const sitesOf = ({ role, sites }: Access) =>
  sites.length === 0 ? "No sites" : (verbs[role] ?? "") + sites.join(", ");

/** Stands under a row's name on a phone, which has no room for the column. */
export function AccessNote({ role, sites }: Access) {
  return <span class="note clip phone">{role === "ADMIN" ? "Admin" : sitesOf({ role, sites })}</span>;
}

export const accessColumns: Column<Access>[] = [
  { label: "Role", only: "csv", value: ({ role }) => role },
  {
    label: "Access",
    only: "wide",
    value: ({ role, sites }) => (role === "ADMIN" ? "All sites" : sites.join(", ")),
    cell: ({ role, sites }) =>
      role === "ADMIN" ? (
        <Badge tone="accent">Admin</Badge>
      ) : (
        <div class="two-lines" title={sites.join(", ")}>
          <span class="clip">{sitesOf({ role, sites })}</span>
        </div>
      ),
  },
];
