import type { FuzzArea } from "../../contract/fuzz.js";
import type { Pace } from "../core/turns.js";
import { CALLS } from "./calls/target.js";
import type { TargetKind } from "./kind.js";
import { SHELL } from "./shell/target.js";

/** Each area belongs to one of these. They are opened in this order. */
export const TARGETS: TargetKind[] = [CALLS, SHELL];

export interface Chosen extends Pace {
  kind: TargetKind;
  areas: FuzzArea[];
}

/** Gives the targets that these areas need. By default that is all. */
export function chooseTargets(wanted?: readonly FuzzArea[]): Chosen[] {
  return TARGETS.flatMap((kind) => {
    const areas = kind.areas.filter((area) => wanted?.includes(area) ?? true);
    return areas.length > 0 ? [{ kind, areas, share: kind.share * areas.length, caseMs: kind.caseMs }] : [];
  });
}
