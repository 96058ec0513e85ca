// A page is a host and a path. A site with one host shows only the path.

import { type Dimension, type Filter, is } from "../filters/filter.ts";
import { type Days, type Site, siteHref } from "../parts/index.ts";
import type { Params } from "../router.ts";

/** `host` is left out to mean the path on every host. It is "" for what was stored without one. */
export interface Address {
  path: string;
  host?: string;
}

/** Stands for the empty host in a URL, where an empty parameter is none. */
const noHost = "unknown";

export const hasHosts = (site: Site) => site.hosts.length > 1 || Boolean(site.moreHosts);

/** What tells pages apart on those days. History keeps paths and hosts, but not the two together. */
export function pageDimensions(site: Site, days?: Days): Dimension[] {
  return hasHosts(site) && days && days.from >= site.horizon ? ["PAGE", "HOST"] : ["PAGE"];
}

/** The address of a page for which the API gives a host whether or not the site has several. */
export function addressOn(site: Site, { path, host }: Required<Address>): Address {
  return { path, host: hasHosts(site) ? host : undefined };
}

export const addressText = ({ host = "", path }: Address) => host + path;

export function addressFilters({ path, host }: Address): Filter[] {
  return host === undefined ? [is("PAGE", path)] : [is("PAGE", path), is("HOST", host)];
}

export function addressHref(slug: string, { path, host }: Address, more: Params = {}): string {
  return siteHref(slug, "page", { path, host: host === "" ? noHost : host, ...more });
}

/** The page that a URL of `addressHref` names. */
export function addressIn(params: URLSearchParams): Address {
  const host = params.get("host") || undefined;
  return { path: params.get("path") || "/", host: host === noHost ? "" : host };
}
