import { useState } from "preact/hooks";
import { post } from "../api/client.ts";
import { Code, Field, Form, hrefWith, Notice, useParam, type Values } from "../parts/index.ts";
import { root } from "../router.ts";
import { Doorway, emailField, enter, useWays } from "./doorway.tsx";

/** By the names in server/sign_on.go. */
const signOnFailures = new Map([
  ["unreachable", "The provider of single sign-on cannot be reached. Try again, or tell an admin."],
  ["state", "That sign-on took too long, or began in another tab or browser. Try again."],
  ["denied", "The provider did not sign you in."],
  ["invalid", "The provider's answer could not be trusted. The server's log says why."],
  ["unverified", "The provider has not verified your email address."],
  ["uninvited", "You have no account here. Ask an admin to invite you."],
  ["taken", "Your email address belongs to an account that signs in as someone else. Ask an admin."],
]);

export function SignIn() {
  const ways = useWays();
  const [failure] = useParam("sign-on");
  const [forgot, setForgot] = useState(false);
  if (!ways) return null;
  if (forgot) return <Forgot onBack={() => setForgot(false)} />;
  if (ways.needsFirstAdmin && !ways.signOn) {
    return (
      <Doorway title="Welcome">
        <p>
          Nobody has an account yet. To make the first, open the link that <code>dogear serve</code> printed
          when it started, or run this on the server and reload:
        </p>
        <Code label="command">dogear user add EMAIL --admin</Code>
      </Doorway>
    );
  }
  const next = new URLSearchParams({ next: hrefWith({ "sign-on": null }).slice(root.length) });
  return (
    <Doorway title="Sign in">
      {failure && (
        <Notice tone="bad">
          {signOnFailures.get(failure) ?? "Single sign-on failed. The server's log says why."}
        </Notice>
      )}
      {ways.signOn && (
        <div class="actions">
          <a class="button primary" href={`${root}/api/auth/oidc/start?${next}`}>
            Continue with single sign-on
          </a>
        </div>
      )}
      {ways.passwords && (
        <>
          {ways.signOn && <p class="note">Or with a password:</p>}
          <Form submit="Sign in" onSubmit={(form) => enter("/api/auth/sign-in", form)}>
            {emailField}
            <Field
              label="Password"
              name="password"
              type="password"
              autocomplete="current-password"
              required
            />
          </Form>
          {ways.mailsResets ? (
            <button type="button" class="link" onClick={() => setForgot(true)}>
              Forgot it?
            </button>
          ) : (
            <p class="note">Forgot your password? An admin can give you a link to choose a new one.</p>
          )}
        </>
      )}
    </Doorway>
  );
}

function Forgot({ onBack }: { onBack(): void }) {
  const [asked, setAsked] = useState<string>();
  const ask = async (form: Values) => {
    const email = form.text("email");
    await post("/api/auth/forgot", { email });
    setAsked(email);
  };
  return (
    <Doorway title="Reset your password">
      {asked ? (
        <Notice tone="good">
          If {asked} has a password here, a link is on its way. It works for an hour.
        </Notice>
      ) : (
        <Form submit="Send me a link" onSubmit={ask}>
          {emailField}
        </Form>
      )}
      <button type="button" class="button quiet" onClick={onBack}>
        Back to signing in
      </button>
    </Doorway>
  );
}
