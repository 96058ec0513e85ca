// The pages of the links that let someone in once.

import { useEffect, useState } from "preact/hooks";
import { post } from "../api/client.ts";
import { Form, fullSentence, NewPassword, Notice } from "../parts/index.ts";
import { Doorway, emailField, enter, useWays } from "./doorway.tsx";

interface EntryProps {
  token: string;
  onDone(): void;
}

export function FirstAdmin({ token, onDone }: EntryProps) {
  const ways = useWays();
  if (!ways) return null;
  return (
    <Doorway title="Create the first admin">
      <p class="muted">This account can add sites and other users. No mail is sent to it.</p>
      <Form
        submit="Create admin"
        onSubmit={(form) => enter("/api/auth/first-admin", form, token).then(onDone)}
      >
        {emailField}
        {ways.passwords && <NewPassword label="Password" name="password" required />}
      </Form>
      <button type="button" class="button quiet" onClick={onDone}>
        I already have an account
      </button>
    </Doorway>
  );
}

/** For an invitation or a reset. */
export function Enter({ token, onDone }: EntryProps) {
  const ways = useWays();
  const [link, setLink] = useState<{ email?: string; problem?: string }>();
  useEffect(() => {
    post<{ email: string }>("/api/auth/link", { token }).then(setLink, ({ message }: Error) =>
      setLink({ problem: fullSentence(message) }),
    );
  }, [token]);
  if (!ways || !link) return null;
  return (
    <Doorway title={ways.passwords ? "Choose a password" : "Sign in once"}>
      {link.problem ? (
        <>
          <Notice tone="bad">{link.problem}</Notice>
          <button type="button" class="button quiet" onClick={onDone}>
            Go to Dogear
          </button>
        </>
      ) : (
        <Form submit="Continue" onSubmit={(form) => enter("/api/auth/enter", form, token).then(onDone)}>
          <p class="muted">For {link.email}.</p>
          {/* Tells a password manager whose password this is. */}
          <input hidden readonly autocomplete="username" value={link.email} />
          {ways.passwords && <NewPassword label="Password" name="password" required />}
        </Form>
      )}
    </Doorway>
  );
}
