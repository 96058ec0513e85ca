import type { ComponentChildren } from "preact";
import { useWorkspace } from "../parts/index.ts";
import type { DimensionKind } from "../shell/workspace.gen.ts";
import type { DimensionInfo } from "./registry.ts";

const groups: Record<DimensionKind, string> = {
  SESSION: "The session",
  PAGE: "The page",
  VIEW: "The view",
  ACTION: "Actions",
  TIME: "Time",
};

/** Every dimension, by kind, for inside a popover. `children` draws the choice of one. */
export function DimensionMenu({ children }: { children(dimension: DimensionInfo): ComponentChildren }) {
  const { dimensions } = useWorkspace();
  return (
    <div class="dimension-menu">
      {Object.entries(groups).map(([kind, heading]) => (
        <div key={kind}>
          <h3>{heading}</h3>
          {dimensions.filter((dimension) => dimension.offered && dimension.kind === kind).map(children)}
        </div>
      ))}
    </div>
  );
}
