import { type Site, useSiteQuery, useWorkspace } from "../parts/index.ts";
import { Names } from "./suggestions.gen.ts";

/** The names of the site's properties, in order. There are none until they have loaded. */
export function usePropertyNames({ slug }: Site): string[] {
  const { member } = useWorkspace();
  return useSiteQuery(Names, { slug }, { skip: !member }).data?.propertyNames ?? [];
}
