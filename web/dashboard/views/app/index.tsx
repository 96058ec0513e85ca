import type { Tab } from "../../parts/index.ts";
import { Activity } from "./activity.tsx";
import { Quarantine } from "./quarantine.tsx";

export { Install } from "./install.tsx";
export { Settings } from "./settings.tsx";

export const tabs: Tab[] = [
  { id: "", label: "Activity", View: Activity },
  { id: "quarantine", label: "Quarantine", View: Quarantine, needs: "admin" },
];
