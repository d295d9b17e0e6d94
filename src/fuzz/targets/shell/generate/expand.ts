import type { Random } from "../../../core/random.js";
import type { Grammar } from "./grammar.js";

type Forms = (readonly [weight: number, form: string])[];

export const NEW_LINE = "↵";

const SYMBOL = /\{(\w+)\}/g;
const parsed = new Map<string, Forms>();

/** Replaces each symbol of the text with one of its forms. */
export function expand(text: string, grammar: Grammar, random: Random): string {
  return text.replace(SYMBOL, (_, symbol: string) =>
    expand(random.weighted(formsOf(grammar[symbol]!)), grammar, random),
  );
}

export function symbolsOf(form: string): string[] {
  return [...form.matchAll(SYMBOL)].map(([, symbol = ""]) => symbol);
}

export function formsOf(rule: string): Forms {
  const forms =
    parsed.get(rule) ??
    rule
      .replace(/^\n +/, "")
      .split(/¦|\n +/)
      .map((form) => {
        const [, weight = "1", text = ""] = /^(?:(\d+)×)?(.*)$/s.exec(form)!;
        return [Number(weight), text] as const;
      });
  parsed.set(rule, forms);
  return forms;
}
