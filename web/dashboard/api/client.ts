// The dashboard's one way to its data: the public GraphQL API.

import { Cell } from "../cell.ts";
import { root } from "../router.ts";
import { ApiError, errorIn } from "./errors.ts";
import { linkToken } from "./link-token.ts";

/** An operation from a .gen.ts file. */
export interface Operation<Data, Variables> {
  text: string;
  /** Never set: it carries the types. */
  types?: (variables: Variables) => Data;
}

/** Is set when the server no longer knows who is asking: to "locked" if a shared link needs its password. */
export const signedOut = new Cell<boolean | "locked">(false);

/** Counts the changes made from this tab. Every query on the screen runs again after one. */
export const revision = new Cell(0);

export interface RequestOptions {
  signal?: AbortSignal;
  /** How long to wait for the whole reply. */
  timeoutMs?: number;
}

/** The server itself gives up on a query after a minute. */
const defaultTimeoutMs = 65_000;

/** Posts JSON, or some of a file, to one of the server's routes, and returns its reply. */
export async function post<Reply>(
  route: string,
  body: object,
  { signal, timeoutMs = defaultTimeoutMs }: RequestOptions = {},
): Promise<Reply> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const token = linkToken();
  let response: Response;
  let text: string;
  try {
    response = await fetch(root + route, {
      method: "POST",
      headers: {
        "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    text = await response.text();
  } catch {
    throw new ApiError(
      timeout.aborted
        ? "The server did not answer in time."
        : "The server cannot be reached. Check your connection.",
    );
  }
  const reply = parsed(text);
  const error = reply && errorIn(reply, response.status);
  if (response.ok && reply && !error) return reply;
  throw (
    error ?? new ApiError(`The server gave no usable answer (status ${response.status}).`, response.status)
  );
}

function parsed(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    // A proxy's error page is not JSON.
    return undefined;
  }
}

export async function request<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  options?: RequestOptions,
): Promise<Data> {
  try {
    return (await post<{ data: Data }>("/graphql", { query: operation.text, variables }, options)).data;
  } catch (error) {
    if (error instanceof ApiError && error.status === 401)
      signedOut.set(error.code === "PASSWORD_NEEDED" ? "locked" : true);
    throw error;
  }
}

export function mutate<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  // After a failure too: the change may have been made with no answer, or refused because the screen is stale.
  return request(operation, variables).finally(() => revision.set(revision.value + 1));
}

/** What a query under `site(slug:)` gives for the site. */
export type SiteOf<Data extends { site: unknown }> = NonNullable<Data["site"]>;

export const siteGone = "This site no longer exists, or you may no longer read it.";

/** Reads every page of a list under `site(slug:)`, for a download. */
export async function allRows<Data extends { site: unknown }, Variables extends Paging, Row>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  pick: (site: SiteOf<Data>) => { rows: Row[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } },
): Promise<Row[]> {
  const rows: Row[] = [];
  for (let after: string | null = null; ; ) {
    const { site }: Data = await request(operation, { ...variables, first: maxFirst, after });
    if (!site) throw new ApiError(siteGone);
    const page = pick(site);
    rows.push(...page.rows);
    if (!page.pageInfo.hasNextPage) return rows;
    after = page.pageInfo.endCursor;
  }
}

interface Paging {
  first?: number | null;
  after?: string | null;
}

/** The most rows that the API gives at once. */
export const maxFirst = 1000;
