import { useState } from "preact/hooks";
import {
  ago,
  Confirm,
  Icon,
  Loaded,
  mutate,
  Panel,
  Table,
  useQuery,
  useWorkspace,
} from "../../parts/index.ts";
import { AccessNote, accessColumns } from "./access.tsx";
import { DeleteUser, type User, UserList } from "./accounts.gen.ts";
import { UserDialog } from "./user-dialog.tsx";

export function Users() {
  const { me } = useWorkspace();
  const query = useQuery(UserList, {});
  const [editing, setEditing] = useState<{ user?: User }>();
  const add = (
    <button type="button" class="button" onClick={() => setEditing({})}>
      <Icon name="plus" />
      Add a user
    </button>
  );
  return (
    <Panel title="Users" note="People who can sign in." actions={add}>
      <Loaded query={query} height={120}>
        {({ users }) => (
          <Table<User>
            name="Users"
            rows={users}
            columns={[
              {
                label: "Email",
                fill: true,
                value: (user) => user.email,
                cell: (user) => (
                  <div class="two-lines" title={user.email}>
                    <span class="clip">
                      {user.email} {user.id === me.userId && <span class="note">(you)</span>}
                    </span>
                    <AccessNote {...user} />
                  </div>
                ),
              },
              ...accessColumns,
              {
                label: "Last sign-in",
                only: "wide",
                value: (user) => user.lastSignInAt,
                cell: ({ lastSignInAt, hasPassword }) =>
                  lastSignInAt ? ago(lastSignInAt) : hasPassword ? "Never" : "Invited",
              },
              {
                label: "Actions",
                cell: (user) => (
                  <div class="actions">
                    <button
                      type="button"
                      class="button quiet"
                      aria-label={`Edit ${user.email}`}
                      onClick={() => setEditing({ user })}
                    >
                      Edit
                    </button>
                    <Confirm
                      quiet
                      button="Delete"
                      title="Delete this user?"
                      onConfirm={() => mutate(DeleteUser, { id: user.id })}
                    >
                      <b>{user.email}</b> is signed out at once, and cannot sign in again.
                    </Confirm>
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {editing && <UserDialog user={editing.user} onClose={() => setEditing(undefined)} />}
    </Panel>
  );
}
