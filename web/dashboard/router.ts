// The whole view is in the URL: the path names it, and the query holds its range, filters and order.

import { Cell, useCell } from "./cell.ts";

/** The path of the server's public URL, with no trailing slash. */
export const root = document.documentElement.dataset.root ?? "";

/** The server also answers without its path, for proxies that strip it. */
const ownPath = () => location.pathname.slice(location.pathname.startsWith(`${root}/`) ? root.length : 0);

/** On the page of a shared link, what comes before a view's path. Otherwise it is empty. */
export const linkPath = ownPath().match(/^\/shared\/[^/]+/)?.[0] ?? "";

/** A shared link's secret stays in the fragment of every address, which no request carries. */
export const linkSecret = linkPath && location.hash.slice(1);

/** Query parameters. An empty or missing value removes one. */
export type Params = Record<string, string | undefined | null>;

export interface Route {
  segments: string[];
  params: URLSearchParams;
}

function read(): Route {
  const path = ownPath().slice(linkPath.length);
  return { segments: path.split("/").filter(Boolean), params: new URLSearchParams(location.search) };
}

const route = new Cell(read());
addEventListener("popstate", () => route.set(read()));

export function useRoute(): Route {
  return useCell(route);
}

export function href(path: string, params: Params = {}): string {
  const query = new URLSearchParams(
    Object.entries(params).filter((pair): pair is [string, string] => !!pair[1]),
  );
  // These need no escape in a query, and a path or a filter is easier to read with them.
  const search = query.size > 0 ? `?${query}`.replace(/%(2F|3A|2C|3B|40)/g, decodeURIComponent) : "";
  return root + linkPath + path + search + (linkSecret && `#${linkSecret}`);
}

/** Links to a view of a site, over the range that is chosen now. The filters follow within one site. */
export function siteHref(slug: string, view = "", params: Params = {}): string {
  const { range, from, to, compare, filter } = Object.fromEntries(route.value.params);
  const kept = { range, from, to, compare, filter: route.value.segments[1] === slug ? filter : null };
  return href(`/sites/${slug}${view && `/${view}`}`, { ...params, ...kept });
}

/** Links to this view with some of its parameters changed. */
export function hrefWith(changes: Params): string {
  const { segments, params } = route.value;
  return href(`/${segments.join("/")}`, { ...Object.fromEntries(params), ...changes });
}

export function navigate(url: string, { replace = false } = {}): void {
  const before = location.pathname;
  const same = url === before + location.search + location.hash;
  history[replace || same ? "replaceState" : "pushState"](null, "", url);
  if (location.pathname !== before) scrollTo(0, 0);
  route.set(read());
}

/** A query parameter as state. Use `replace` for what changes at every key, or Back would retrace the typing. */
export function useParam(name: string, replace = false): [string | undefined, (value?: string) => void] {
  const value = useRoute().params.get(name) || undefined;
  return [value, (next) => navigate(hrefWith({ [name]: next }), { replace })];
}

/** The values of these query parameters, for a link that is to carry them along. */
export function useParams(names: string[]): Params {
  const { params } = useRoute();
  return Object.fromEntries(names.map((name) => [name, params.get(name)]));
}
