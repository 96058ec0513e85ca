import { post } from "../../api/client.ts";
import { Field, Form, NewPassword, Panel, useWorkspace, type Values } from "../../parts/index.ts";

export function Account() {
  const { me } = useWorkspace();
  const change = (form: Values) =>
    post("/api/auth/password", {
      currentPassword: form.raw("currentPassword"),
      newPassword: form.raw("newPassword"),
    });
  if (!me.hasPassword) {
    return (
      <Panel title="Your account">
        <p>You sign in as {me.email} by single sign-on, with no password.</p>
      </Panel>
    );
  }
  return (
    <Panel title="Your password" note={`For ${me.email}. Changing it signs you out everywhere else.`}>
      <Form submit="Change the password" done="Changed" reset onSubmit={change}>
        {/* Tells a password manager whose password this is. */}
        <input hidden readonly autocomplete="username" value={me.email ?? ""} />
        <Field
          label="Current password"
          name="currentPassword"
          type="password"
          autocomplete="current-password"
          required
        />
        <NewPassword label="New password" name="newPassword" required />
      </Form>
    </Panel>
  );
}
