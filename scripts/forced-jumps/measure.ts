import { availableParallelism } from "node:os";
import pMap from "p-map";
import { refusal } from "../../src/contract/errors.js";
import type { CallOptions, Oracle } from "../../src/contract/oracle.js";
import { jumpLength } from "../../src/contract/jumps.js";
import { Reached, waysOf } from "../../src/observe/coverage/reached.js";
import { askReference } from "../../src/suite/ask-reference.js";
import { bootFilesOf } from "../../src/suite/candidates/boot-files.js";
import type { AnsweredRequest, Candidate } from "../../src/suite/candidates/candidate.js";
import { openBootFilesCandidate } from "../../src/suite/candidates/guest.js";
import { checkCandidate, withObservations } from "../../src/suite/check-candidate.js";
import { bootKeyOf, eachBootOnce } from "../../src/suite/coverage-boots.js";
import { withFixtures } from "../../src/suite/fixtures.js";
import type { Suite, SuiteCase } from "../../src/suite/load.js";
import { marked } from "../../src/suite/marked.js";
import { asBuffer } from "../../src/support/text.js";
import { withForcedJump, type DrawnJump, type JumpFile } from "./draw.js";

export const FATES = ["noticed", "never reached", "reached only that way", "reached and not observed"] as const;

export interface JumpResult extends DrawnJump {
  fate: (typeof FATES)[number];
  /** The case that failed. */
  noticedBy?: string;
}

export interface MeasureOptions {
  /** Also asks the cases in which the jump never goes the other way. */
  exhaustive?: boolean;
  /** Gives a jump up after so many cases. */
  mostCases?: number;
  onResult?(result: JumpResult): void;
  /** A case that cannot be asked, or that fails with the file as it is, notices nothing. */
  onLeftOut?(file: string): void;
}

interface Baseline {
  testCase: SuiteCase;
  asked: AnsweredRequest;
  /** By offset, the marks of the drawn jumps: in the case's own run, and in the boot that it shares with others. */
  own: Map<number, number>;
  shared: Map<number, number>;
}

/**
 * Makes each jump a candidate, and judges it as `check` does. Until a jump would have gone the other way, a patched run is
 * the plain run. So only the cases in which it does are asked, until one fails.
 */
export async function measureJumps(
  oracle: Oracle,
  suite: Suite,
  file: JumpFile,
  jumps: DrawnJump[],
  options: MeasureOptions = {},
): Promise<JumpResult[]> {
  const cases = await askUnpatched(oracle, suite, file, jumps, options);
  if (cases.length === 0) throw refusal(`No case passes with ${file.path} as it is. Run check on the suite.`);

  const judge = async (jump: DrawnJump, call: CallOptions): Promise<JumpResult> => {
    const { offset, way } = jump;
    const goesOtherWay = (bits: Map<number, number>): boolean =>
      waysOf(bits.get(offset) ?? 0, jumpLength(file.bytes, offset))[way === "taken" ? 1 : 0];
    const first = cases.filter(({ own }) => goesOtherWay(own));
    const next = cases.filter(({ own, shared }) => !goesOtherWay(own) && goesOtherWay(shared));
    const candidate = candidateWith(oracle, suite, file.path, withForcedJump(file.bytes, jump));
    const chosen = new Set([...first, ...next, ...(options.exhaustive ? cases : [])]);
    for (const { testCase, asked } of [...chosen].slice(0, options.mostCases)) {
      const { failure } = await checkCandidate(oracle, candidate, { ...asked, call }, suite, testCase);
      if (failure) return { ...jump, fate: "noticed", noticedBy: testCase.file };
    }
    if (first.length + next.length > 0) return { ...jump, fate: "reached and not observed" };
    const isReached = cases.some(({ own, shared }) => own.has(offset) || shared.has(offset));
    return { ...jump, fate: isReached ? "reached only that way" : "never reached" };
  };
  return withFixtures(suite, (overlay) =>
    pMap(
      jumps,
      async (jump) => {
        const result = await judge(jump, { overlay });
        options.onResult?.(result);
        return result;
      },
      { concurrency: availableParallelism() },
    ),
  );
}

/** Asks each case of the reference, and of a candidate with the file as it is, whose marks say where the jumps go. */
async function askUnpatched(
  oracle: Oracle,
  suite: Suite,
  file: JumpFile,
  jumps: DrawnJump[],
  { onLeftOut }: MeasureOptions,
): Promise<Baseline[]> {
  const reached = new Reached(file.boot);
  const drawn = new Set(jumps.map(({ offset }) => offset));
  const unpatched = candidateWith(oracle, suite, file.path, file.bytes);
  const scopeOf = eachBootOnce();
  const boots = new Map<string, Map<number, number>>();
  const leftOut = ({ file }: SuiteCase): Baseline[] => (onLeftOut?.(file), []);

  const answered = async (testCase: SuiteCase, asked: AnsweredRequest): Promise<Baseline[]> => {
    const key = bootKeyOf(asked.request);
    const shared = boots.get(key) ?? new Map<number, number>();
    boots.set(key, shared);
    const scope = scopeOf(asked.request);
    const own = new Map<number, number>();
    const marking: Candidate = {
      ...unpatched,
      async ask(each) {
        const { result, marks } = await marked({ ...scope, withOracleWork: true }, each.call, (call) =>
          unpatched.ask({ ...each, call }),
        );
        reached.forEach(marks, (index, offset, bits) => {
          if (index !== file.index || !drawn.has(offset)) return;
          for (const map of scope.from === "boot" ? [own, shared] : [own])
            map.set(offset, bits | (map.get(offset) ?? 0));
        });
        return result;
      },
    };
    const { failure } = await checkCandidate(oracle, marking, asked, suite, testCase);
    return failure ? leftOut(testCase) : [{ testCase, asked, own, shared }];
  };
  const adapt = (request: AnsweredRequest["request"]): typeof request => withObservations(request, false);
  return (await askReference(oracle, suite, suite.cases, {}, { adapt, answered, refused: leftOut })).flat();
}

/** A post-mortem changes no verdict, so it makes none. */
function candidateWith(oracle: Oracle, suite: Suite, path: string, bytes: Uint8Array): Candidate {
  const files = { [path]: { base64: asBuffer(bytes).toString("base64") } };
  const candidate = openBootFilesCandidate(oracle, bootFilesOf(suite.config.reference, files));
  return { ...candidate, ask: (asked) => candidate.ask({ ...asked, request: withObservations(asked.request, false) }) };
}
