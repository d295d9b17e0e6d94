import type { Random } from "../../../core/random.js";
import { formsOf, symbolsOf } from "./expand.js";
import type { Grammar } from "./grammar.js";

interface Production {
  symbol: string;
  form: string;
}

/** A prime above the number of forms, so that each comes once in a round, and not next to its neighbours in the grammar. */
const STRIDE = 7919;

/** Visits the forms of a grammar in turn. By their weights alone, the rarest would come once in hundreds of cases. */
export class Tour {
  readonly #stops: Production[];
  /** By symbol, the forms that have it. */
  readonly #uses = new Map<string, Production[]>();
  readonly #depths: Map<string, number>;

  constructor(grammar: Grammar, root: string, isVisited: (symbol: string) => boolean) {
    const productions: Production[] = [];
    this.#depths = new Map([[root, 0]]);
    for (const [symbol, depth] of this.#depths) {
      for (const [, form] of formsOf(grammar[symbol]!)) {
        productions.push({ symbol, form });
        for (const inner of symbolsOf(form)) {
          if (!this.#depths.has(inner)) this.#depths.set(inner, depth + 1);
          this.#uses.set(inner, [...(this.#uses.get(inner) ?? []), { symbol, form }]);
        }
      }
    }
    this.#stops = productions.filter(({ symbol }) => isVisited(symbol));
  }

  get length(): number {
    return this.#stops.length;
  }

  /** Gives a form of the root with that of this stop in it. Its other symbols are still to be expanded. */
  textAt(stop: number, random: Random): string {
    let { symbol, form: text } = this.#stops[(stop * STRIDE) % this.length]!;
    while (this.#depths.get(symbol)! > 0) {
      const isNearer = (use: Production): boolean => this.#depths.get(use.symbol)! < this.#depths.get(symbol)!;
      const outer = random.pick(this.#uses.get(symbol)!.filter(isNearer));
      text = outer.form.replace(`{${symbol}}`, () => text);
      symbol = outer.symbol;
    }
    return text;
  }
}
