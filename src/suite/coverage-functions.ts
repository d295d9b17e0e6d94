import { OK, failsBy, outcomeOf } from "../calls/conventions.js";
import { DOS, DOS_FUNCTIONS, findFunction } from "../calls/table/index.js";
import type { FunctionCoverage } from "../contract/coverage.js";
import type { Transcript } from "../contract/transcript.js";
import { hex } from "../support/hex.js";

const LAST_AH = 0xff;

/** Counts the functions of INT 21h that the cases' programs call, and what the reference answers. */
export class FunctionTally {
  readonly #called = new Map<number, { cases: number; results: Set<string> }>();

  /** `trace` lists every call, and `calls` has the registers of all but those that only print. */
  add({ trace = [], calls = [] }: Transcript): void {
    const numbers = new Set<number>();
    const entryOf = (number: number): { cases: number; results: Set<string> } => {
      const entry = this.#called.get(number) ?? { cases: 0, results: new Set<string>() };
      this.#called.set(number, entry);
      if (!numbers.has(number)) entry.cases++;
      numbers.add(number);
      return entry;
    };
    for (const { interrupt, before, after } of [...trace, ...calls]) {
      if (interrupt !== DOS || !before) continue;
      const { number = 0, spec, isAx } = findFunction(DOS, before.ax ?? 0);
      if (!(number in DOS_FUNCTIONS) || (isAx && number <= LAST_AH)) continue;
      const { results } = entryOf(number);
      if (after) results.add(failsBy(spec) === "nothing" ? OK : outcomeOf(spec, before, after));
    }
  }

  /** Every function of the table, in the order of AH. */
  list(): FunctionCoverage[] {
    const asAx = (number: number): number => (number > LAST_AH ? number : number << 8);
    const numbers = Object.keys(DOS_FUNCTIONS).map(Number);
    return numbers
      .sort((a, b) => asAx(a) - asAx(b))
      .map((number) => {
        const { cases = 0, results = new Set<string>() } = this.#called.get(number) ?? {};
        const errors = [...results].filter((result) => result !== OK).sort();
        return {
          function: `${hex(number, number > LAST_AH ? 4 : 2)}h`,
          name: DOS_FUNCTIONS[number]!.name,
          cases,
          results: [...(results.has(OK) ? [OK] : []), ...errors],
        };
      });
  }
}
