import { useState } from "preact/hooks";
import { useAction } from "../../parts/action.ts";
import {
  Code,
  Dialog,
  Field,
  Form,
  fullSentence,
  moment,
  mutate,
  NewPassword,
  Notice,
  useWorkspace,
  type Values,
} from "../../parts/index.ts";
import { AccessFields, accessOf } from "./access.tsx";
import {
  CreateUser,
  type Invitation,
  InviteUser,
  ResetPassword,
  UpdateUser,
  type User,
} from "./accounts.gen.ts";

/** Edits a user, or with none adds one. */
export function UserDialog({ user, onClose }: { user?: User; onClose(): void }) {
  const { passwords, sendsMail } = useWorkspace().server;
  const [invitation, setInvitation] = useState<Invitation>();
  const resetting = useAction();
  const save = async (form: Values) => {
    const [access, email, password] = [accessOf(form), form.text("email"), form.raw("password")];
    if (user)
      await mutate(UpdateUser, { id: user.id, input: { ...access, password: password || undefined } });
    else if (password) await mutate(CreateUser, { input: { ...access, email, password } });
    else return setInvitation((await mutate(InviteUser, { input: { ...access, email } })).inviteUser);
    onClose();
  };
  const reset = user && passwords && (
    <button
      type="button"
      class="button"
      aria-busy={resetting.busy}
      onClick={() =>
        resetting.run(async () => setInvitation((await mutate(ResetPassword, { id: user.id })).resetPassword))
      }
    >
      {sendsMail ? "Mail" : "Make"} {user.hasPassword ? "a reset link" : "an invitation"}
    </button>
  );
  return (
    <Dialog title={user?.email ?? "Add a user"} onClose={onClose}>
      {invitation ? (
        <Sent {...invitation} />
      ) : (
        <Form submit={user ? "Save" : "Add the user"} onSubmit={save} actions={reset}>
          {!user && <Field label="Email" name="email" inputmode="email" required autofocus />}
          <AccessFields initial={user} />
          {passwords && (
            <NewPassword
              label={user ? "New password" : "Password"}
              name="password"
              hint={
                user
                  ? "Leave it empty to keep the old one. A new one signs them out everywhere."
                  : `Leave it empty, and they ${sendsMail ? "are mailed" : "can be given"} a link to choose their own.`
              }
            />
          )}
          {resetting.error && <Notice tone="bad">{resetting.error}</Notice>}
        </Form>
      )}
    </Dialog>
  );
}

function Sent({ user, url, expiresAt, mailProblem }: Invitation) {
  const terms = expiresAt ? `It works once, until ${moment(expiresAt)}.` : "They use single sign-on.";
  if (!url)
    return (
      <Notice tone="good">
        A link was mailed to {user.email}. {terms}
      </Notice>
    );
  return (
    <>
      {mailProblem && <Notice tone="warning">It could not be mailed. {fullSentence(mailProblem)}</Notice>}
      <p>
        Pass this link on to {user.email}. {terms}
      </p>
      <Code label="link">{url}</Code>
    </>
  );
}
