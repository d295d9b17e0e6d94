import { OK, failsBy, outcomeOf } from "../calls/conventions.js";
import { functionOf } from "../calls/record.js";
import { DOS, DOS_FUNCTIONS } from "../calls/table/index.js";
import type { FunctionCoverage } from "../contract/coverage.js";
import type { Transcript } from "../contract/transcript.js";
import { functionNumber } from "../report/call-text.js";

const LAST_AH = 0xff;

/** Counts the functions of INT 21h that the cases' programs call, and what the reference answers. */
export class FunctionTally {
  readonly #called = new Map<string, { cases: number; results: Set<string> }>();

  /** `trace` names every call, and `calls` has the registers of all but those that printed what they were given. */
  add({ trace = [], calls = [] }: Transcript): void {
    const made = new Map<string, { printing: number; results: string[] }>();
    for (const { function: name } of trace) {
      made.set(name, { printing: (made.get(name)?.printing ?? 0) + 1, results: [] });
    }
    for (const call of calls) {
      const found = functionOf(call);
      const entry = call.interrupt === DOS && made.get(functionNumber(found));
      if (!entry) continue;
      entry.printing--;
      const { before, after } = call;
      if (after) entry.results.push(failsBy(found.spec) === "nothing" ? OK : outcomeOf(found.spec, before, after));
    }
    for (const [name, { printing, results }] of made) {
      const { cases = 0, results: known = [] } = this.#called.get(name) ?? {};
      this.#called.set(name, {
        cases: cases + 1,
        results: new Set([...known, ...results, ...(printing > 0 ? [OK] : [])]),
      });
    }
  }

  /** Every function of the table, in the order of AH. */
  list(): FunctionCoverage[] {
    const asAx = (number: number): number => (number > LAST_AH ? number : number << 8);
    const numbers = Object.keys(DOS_FUNCTIONS).map(Number);
    return numbers
      .sort((a, b) => asAx(a) - asAx(b))
      .map((number) => {
        const name = functionNumber({ number, isAx: number > LAST_AH });
        const { cases = 0, results = new Set<string>() } = this.#called.get(name) ?? {};
        const errors = [...results].filter((result) => result !== OK).sort();
        return {
          function: name,
          name: DOS_FUNCTIONS[number]!.name,
          cases,
          results: [...(results.has(OK) ? [OK] : []), ...errors],
        };
      });
  }
}
