// What the forms before the workspace share.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { post, signedOut } from "../api/client.ts";
import { Field, type Values } from "../parts/index.ts";
import { root } from "../router.ts";
import { Brand } from "./brand.tsx";
import "./doorway.css";

/** The frame of what is shown before the workspace. */
export function Doorway({ title, children }: { title: string; children: ComponentChildren }) {
  useEffect(() => {
    document.title = `${title} · Dogear`;
  }, [title]);
  return (
    <main class="doorway">
      <p class="brand">
        <Brand />
      </p>
      <div class="panel folded">
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

/** The ways in that the server offers. */
export interface Ways {
  needsFirstAdmin?: boolean;
  passwords?: boolean;
  signOn?: boolean;
  mailsResets?: boolean;
}

/** Is undefined until the server has said. */
export function useWays(): Ways | undefined {
  const [ways, setWays] = useState<Ways>();
  useEffect(() => {
    fetch(`${root}/api/auth/status`, { signal: AbortSignal.timeout(8000) })
      .then((response) => response.json())
      // Signing in will say what is wrong.
      .catch(() => ({}))
      .then((status: Ways) => setWays({ passwords: true, ...status }));
  }, []);
  return ways;
}

export async function enter(route: string, form: Values, token?: string): Promise<void> {
  await post(route, { email: form.text("email"), password: form.raw("password"), token });
  signedOut.set(false);
}

export const emailField = (
  <Field label="Email" name="email" inputmode="email" autocomplete="username" required autofocus />
);
