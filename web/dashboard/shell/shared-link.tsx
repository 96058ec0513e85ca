// What stands between a shared link and its reports.

import { post, signedOut } from "../api/client.ts";
import { keepLinkToken } from "../api/link-token.ts";
import { Field, Form, type Values } from "../parts/index.ts";
import { linkSecret } from "../router.ts";
import { Doorway } from "./doorway.tsx";

export function Unlock() {
  const unlock = async (form: Values) => {
    const body = { token: linkSecret, password: form.raw("password") };
    keepLinkToken((await post<{ token: string }>("/api/auth/unlock", body)).token);
    signedOut.set(false);
  };
  return (
    <Doorway title="A shared report">
      <Form submit="Open" onSubmit={unlock}>
        <Field
          label="Password"
          name="password"
          type="password"
          hint="From whoever gave you the link."
          required
          autofocus
        />
      </Form>
    </Doorway>
  );
}

export function ClosedLink() {
  return (
    <Doorway title="This link does not work">
      <p>
        {linkSecret
          ? "It has expired or been revoked, or a part of it is missing. Ask whoever gave it to you."
          : "Its end, from the # on, is missing. Open the whole link."}
      </p>
    </Doorway>
  );
}
