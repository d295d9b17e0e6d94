import type { Marks } from "../../../../contract/marks.js";
import type { CallOptions } from "../../../../contract/oracle.js";
import type { Request } from "../../../../contract/request.js";
import type { Transcript } from "../../../../contract/transcript.js";
import { marked } from "../../../../suite/marked.js";
import { keyOf, type Run } from "../../../core/target.js";
import { withDriversMoved } from "../../move-drivers.js";
import { unlessStopped, type Pair } from "../../pair.js";
import { requestOf, timeLimitOf, upTo, type Place, type ShellCase } from "../case.js";
import { compareLine, compareState, otherPrompts } from "./compare.js";
import type { Answers, Background, Contrast } from "./compare.js";

export type Difference = Contrast & {
  index: number;
  /** The typed line that shows it. */
  line: string;
  /** Whether it is in what the case leaves, and not in what a line prints. */
  isLeft?: boolean;
};

export interface ShellRun extends Run {
  case: ShellCase;
  differences: Difference[];
  answers: Answers;
}

/** How cases are put to the two sides. */
export interface Stage extends Background, Place {
  /** Whether they are asked as a suite asks them. */
  isWritten?: boolean;
}

/** They load a driver, move the shell and change its timing. What DR DOS's says of some missing files depends on where it was loaded. */
const VARIATIONS: Request[] = [
  withDriversMoved({ addConfigSys: "BUFFERS=23\nFILES=37\n", clock: "1992-01-01T00:00:01" }),
  { addConfigSys: "FILES=21\n" },
  { addConfigSys: "BUFFERS=9\n" },
];

/** A candidate may be so many times slower than the reference. It stays under a minute, which a file's time would show. */
const PATIENCE = { factor: 4, moreMs: 500, mostMs: 25_000 };

function patienceFor(elapsedMs: number): number {
  return Math.min(Math.ceil(PATIENCE.factor * elapsedMs) + PATIENCE.moreMs, PATIENCE.mostMs);
}

export class Sides {
  /** Why some cases were left out. */
  readonly refusals = new Set<string>();

  constructor(
    readonly pair: Pair,
    readonly stage: Stage,
  ) {}

  asWritten(place: Place): Sides {
    return new Sides(this.pair, { ...this.stage, tree: undefined, ...place, isWritten: true });
  }

  /** Runs a case, and finds the step after which the two sides are no longer in one state, if there is one. */
  async run(given: ShellCase, withMarks = false): Promise<ShellRun | undefined> {
    const run = await this.runOnce(given, withMarks);
    if (!run) return undefined;
    let left = run.differences.filter(({ isLeft }) => isLeft);
    if (left.length === 0) return run;
    let [same, other] = [0, run.case.steps.length];
    while (other - same > 1) {
      const middle = (same + other) >> 1;
      const shorter = await this.runOnce(upTo(run.case, middle));
      if (!shorter) return undefined;
      const found = shorter.differences.filter(({ isLeft }) => isLeft);
      if (found.length > 0) [other, left] = [middle, found];
      else same = middle;
    }
    const printed = run.differences.filter(({ isLeft, index }) => !isLeft && index < other);
    const divergedAt = Math.min(other - 1, run.divergedAt ?? Infinity);
    const isCompared = (index: number): boolean => index <= divergedAt;
    const differences = [...printed, ...left].filter(({ index }) => isCompared(index));
    return { ...run, differences, divergedAt, compared: run.compared.filter(isCompared) };
  }

  /** Puts all that a case leaves down to its last step. A case ends before a step that the reference does not finish. */
  async runOnce(testCase: ShellCase, withMarks = false): Promise<ShellRun | undefined> {
    if (testCase.steps.length === 0) return undefined;
    return unlessStopped(this.pair.call.signal, async () => {
      const request = this.#requestOf(testCase);
      const ours = await this.#marked(withMarks, (call) => this.#askReference(request, call));
      const { outcome, steps, elapsedMs = 0 } = ours.result;
      if (outcome !== "completed") {
        const unfinished = this.#stepsOfLines(testCase)[steps.length - 1 - this.stage.lead.length];
        return this.runOnce(upTo(testCase, unfinished ?? testCase.steps.length - 1), withMarks);
      }
      const limited = this.stage.isWritten ? request : { ...request, timeLimitMs: patienceFor(elapsedMs) };
      const { result: reply, marks } = await this.#marked(withMarks, (call) =>
        this.pair.candidate.ask({ request: limited, call, transcript: ours.result }),
      );
      if (reply.status !== "answered") this.refusals.add(reply.reason);
      if (reply.status !== "answered" || !reply.transcript) return undefined;
      const run = this.#compare(testCase, [ours.result, reply.transcript]);
      return withMarks ? { ...run, marks: { reference: ours.marks, candidate: marks } } : run;
    });
  }

  /** Whether the reference differs from itself in a case, when only its addresses and its timing change. */
  async isUnsteady(testCase: ShellCase): Promise<boolean> {
    const request = { ...this.#requestOf(testCase), timeLimitMs: PATIENCE.mostMs };
    // A written case has a disk of its own, so each variation would take a boot.
    const variations = VARIATIONS.slice(0, this.stage.isWritten ? 1 : undefined);
    const transcripts = await unlessStopped(this.pair.call.signal, () =>
      Promise.all([{}, ...variations].map((variation) => this.#askReference({ ...request, ...variation }))),
    );
    const [plain, ...varied] = transcripts ?? [];
    const [unknown, variables] = [this.stage.unknown[0], this.stage.variables[0]];
    const alone: Background = { ...this.stage, unknown: [unknown, unknown], variables: [variables, variables] };
    const isAtEnd = ({ index, kind }: Difference): boolean => index === testCase.steps.length - 1 || kind === "end";
    return varied.some((other) => this.#compare(testCase, [plain!, other], alone).differences.some(isAtEnd));
  }

  #compare(testCase: ShellCase, answers: Answers, background: Background = this.stage): ShellRun {
    const { lead, hasState } = this.stage;
    const lines = testCase.steps.flatMap((step) => step.lines);
    const stepsOfLines = this.#stepsOfLines(testCase);
    const prompts = otherPrompts(answers, background);
    const finished = answers[1].steps.length - (answers[1].outcome === "completed" ? 0 : 1) - lead.length;
    const differences = new Map<string, Difference>();
    const add = (contrasts: Contrast[], at: number, isLeft = false): void => {
      const place = { index: stepsOfLines[at]!, line: lines[at]!, ...(isLeft && { isLeft }) };
      for (const contrast of contrasts) differences.set(keyOf([contrast, at, isLeft]), { ...contrast, ...place });
    };
    const until = (divergedAt: number | undefined, hasCrashed = false): ShellRun => ({
      case: testCase,
      answers,
      differences: [...differences.values()],
      compared: testCase.steps.map((_, index) => index).slice(0, (divergedAt ?? Infinity) + 1),
      ...(divergedAt !== undefined && { divergedAt, hasCrashed }),
    });

    for (let at = 0; at < lines.length; at++) {
      if (at >= finished) return (add([{ kind: "end" }], at), until(stepsOfLines[at], true));
      const contrasts = compareLine(answers, lead.length + at, background);
      add(contrasts, at);
      if (contrasts[0]?.kind === "missing") return until(stepsOfLines[at]);
      const prompt = prompts.get(lead.length + at);
      if (prompt) add([prompt], at);
    }
    add(compareState(answers, hasState ? lead.length + lines.length : undefined, background), lines.length - 1, true);
    return until(undefined);
  }

  #stepsOfLines({ steps }: ShellCase): number[] {
    return steps.flatMap(({ lines }, index) => lines.map(() => index));
  }

  #requestOf(testCase: ShellCase): Request {
    const { isWritten = false } = this.stage;
    return {
      ...requestOf(testCase, this.stage),
      ...(!isWritten && { timeLimitMs: timeLimitOf(testCase) }),
      debug: { effects: true, postMortem: isWritten },
    };
  }

  async #marked<Result>(
    withMarks: boolean,
    ask: (call: CallOptions) => Promise<Result>,
  ): Promise<{ result: Result; marks?: Marks }> {
    const { call } = this.pair;
    return withMarks ? marked({ from: "shell" }, call, ask) : { result: await ask(call) };
  }

  #askReference(request: Request, call = this.pair.call): Promise<Transcript> {
    return this.pair.oracle.run({ ...request, image: this.pair.reference }, call);
  }
}
