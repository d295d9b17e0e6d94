import type { Request } from "../../contract/request.js";
import type { Finding, FuzzArea } from "../../contract/fuzz.js";
import type { Explorable } from "../core/explorable.js";
import type { Case, Run, Signature, Target } from "../core/target.js";
import type { Pair } from "./pair.js";
import type { Reference } from "./reference.js";

/** A target that is ready to compare the two sides. */
export interface OpenTarget {
  target: Target<Run, Signature>;
  /** Gives a target whose runs lack the differences of these accepted findings. Without it, the triage sets them aside. */
  without?(accepted: Signature[]): Target<Run, Signature>;
  /** Why some cases were left out. It is read after the run. */
  refusals: ReadonlySet<string>;
  formatSymptom(symptom: unknown): string;
  /** Gives nothing for a case of the suite that is no finding of this target's. */
  readSignature(source: string, options: Request): Signature | undefined;
}

export type Opening =
  | OpenTarget
  /** The candidate fails at what every case of this target needs. That is the target's one finding. */
  | { blocker: Finding }
  /** A sentence on why this candidate cannot be asked. It is an error only if the user has named one of the areas. */
  | { unfit: string };

/** Some areas, and how `fuzz` and `explore` ask about them. Each method gets those of the areas that were chosen. */
export interface TargetKind<Area extends FuzzArea = FuzzArea> {
  /** It names the target's corpus. */
  name: string;
  areas: readonly Area[];
  /** The report's count of its steps. */
  counts: "calls" | "shellSteps";
  /** The part of a run's time that each of its areas gets. That of `handles` is 1. */
  share: number;
  /** About how long one side takes over one case. */
  caseMs: number;
  fuzz(pair: Pair, areas: Area[]): Promise<Opening>;
  /** With `functions`, it asks about those of INT 21h alone. A target that cannot gives nothing. */
  explore?(reference: Reference, areas: Area[], functions?: number[]): Promise<Explorable<Case> | undefined>;
}
