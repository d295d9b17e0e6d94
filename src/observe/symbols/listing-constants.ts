const DEFINITION = /^\s*(?:%i?(?:x?define|assign)\s+([\w.?@$]+)|([\w.?@$]+):?\s+equ)\s+([^;]+)/i;

/** The constants of a listing so far. It shows `org BASE` as it was written, and never the number. */
export class Constants {
  readonly #values = new Map<string, number | undefined>();

  /** Takes in a statement, if it is an `equ`, a `%define` or an `%assign`. */
  note(statement: string): void {
    const [, macro, label, expression] = DEFINITION.exec(statement) ?? [];
    if (expression !== undefined) this.#values.set(macro ?? label!, this.valueOf(expression));
  }

  /** Of sums, differences and products of numbers and constants; of anything else, none. */
  valueOf(expression = ""): number | undefined {
    const terms = expression.trim().split(/(?=[+-])/);
    const value = terms.reduce((sum, term) => {
      const factors = term.replace(/^[+-]/, "").split("*");
      return sum + factors.reduce((product, factor) => product * this.#factor(factor.trim()), term[0] === "-" ? -1 : 1);
    }, 0);
    return Number.isSafeInteger(value) ? value : undefined;
  }

  #factor(text: string): number {
    const hex = /^(?:0x|0h|\$)([\da-f]+)$|^(\d[\da-f]*)h$/i.exec(text);
    if (hex) return parseInt(hex[1] ?? hex[2]!, 16);
    return /^\d+$/.test(text) ? Number(text) : (this.#values.get(text) ?? NaN);
  }
}
