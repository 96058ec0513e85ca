// The bearer token of a shared link: its secret or, once its password has been given, what the server made of that.

import { linkPath, linkSecret } from "../router.ts";

const key = `dogear${linkPath}`;
let unlocked: string | null = null;
try {
  unlocked = sessionStorage.getItem(key);
} catch {
  // A browser may keep storage from a frame. The password is then asked for at each load.
}

/** The token is never empty on a link's page, so that a sign-in of the same browser does not answer in its place. */
export function linkToken(): string | undefined {
  if (!linkPath) return undefined;
  return unlocked?.startsWith(`${linkSecret}.`) ? unlocked : linkSecret || "none";
}

export function keepLinkToken(token: string): void {
  unlocked = token;
  try {
    sessionStorage.setItem(key, token);
  } catch {
    // As above.
  }
}
