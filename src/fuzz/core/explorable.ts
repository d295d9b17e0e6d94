import type { ForcedJump } from "../../contract/jumps.js";
import type { Marks } from "../../contract/marks.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import type { Breeder, Case, Reducer } from "./target.js";

/** What the reference did with a case. */
export interface Observation {
  marks: Marks;
  /**
   * Names each kind of result that the case got, such as "3Dh error 0005". A case that gives a new one is kept, so they
   * should be few, and hold no value that merely echoes an argument.
   */
  outcomes: string[];
  /** The keys of its request that change the boot, if `marks` start after that. What that boot reaches then counts too. */
  setup?: Request;
}

/** Gives the jump to force, if the run that left these marks goes the way in question. Its address depends on the boot. */
export type JumpFinder = (marks: Marks) => ForcedJump | undefined;

/** A case as a suite has it. */
export interface WrittenCase {
  /** A file name for it, less the extension. A hash of the case is added to it. */
  name: string;
  /** The text of NAME.asm or NAME.bat. Its first comment is the case's question. Of `commands` alone, it is only that. */
  source: string;
  extension: "asm" | "bat" | "case.json";
  /** Texts that it must print, in this order. Without them it has not done what was observed. */
  expected?: string[];
  /** What goes in NAME.case.json. */
  options?: Omit<Request, "image" | "program" | "source">;
}

/**
 * One kind of question for the reference alone. `explore` breeds, keeps and shrinks the cases. It then runs each one as
 * it is written, and drops it unless it succeeds, and gives the same answer with a driver, another clock and other files.
 */
export interface Explorable<C extends Case> extends Required<Breeder<C>>, Reducer<C> {
  /** The most cases that are worth running together. */
  batchSize: number;
  /** About how long `observe` takes over one case, if that is not what a side takes in `fuzz`. */
  caseMs?: number;
  /** Gives no observation of a case that does not come to its end. */
  observe(cases: C[]): Promise<(Observation | undefined)[]>;
  /** The written case prints all that its steps return and leave behind, but nothing that a right DOS may do otherwise. */
  write(testCase: C): Promise<WrittenCase | undefined>;
  /** Whether what each case would print changes with this jump forced. It need only be a quick guess. */
  changesWith?(cases: C[], jumpIn: JumpFinder): Promise<boolean[]>;
  /** Makes cases to start from of one of the suite's, whose transcript has its `calls`. They need only be like it. */
  seedsOf?(request: Request, transcript: Transcript): C[];
}
