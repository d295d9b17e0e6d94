import { refusal } from "../errors.js";
import { SCRIPT_ITEMS, SCRIPT_LIMITS, type ScriptItem } from "../script-items.js";

const FORMS = {
  waitFor: `\\{waitFor TEXT}, with up to ${SCRIPT_LIMITS.textLength} characters`,
  wait: `\\{wait 500}, in milliseconds up to ${SCRIPT_LIMITS.waitMs}`,
  hold: "\\{hold Ctrl+Alt 200}: a key, and then milliseconds",
  mouse: `\\{mouse DX DY}, with up to ${SCRIPT_LIMITS.mouseCounts} each way, and then left or right for a button that is down`,
  checkpoint: `\\{checkpoint NAME}, with up to ${SCRIPT_LIMITS.nameLength} characters`,
};
type Word = keyof typeof FORMS;

/** The item for what stands between the braces of an escape, as in "wait 500". Nothing if that is no script item. */
export function scriptItemOf(text: string, flag: string): ScriptItem | undefined {
  const [, first = "", rest = ""] = /^(\S*) ?(.*)$/s.exec(text.replace(/^holdMs /i, "hold ")) ?? [];
  const word = (Object.keys(FORMS) as Word[]).find((each) => each.toLowerCase() === first.toLowerCase());
  if (!word) return undefined;
  const item = itemOf(word, rest);
  if (SCRIPT_ITEMS.some((schema) => schema.safeParse(item).success)) return item as ScriptItem;
  throw refusal(`${flag} has "\\{${text}}". Give it as ${FORMS[word]}.`);
}

function itemOf(word: Word, rest: string): object {
  const [first, second, ...others] = rest.trim().split(/[\s,]+/);
  const number = (digits = ""): number => (/^[-+]?\d+$/.test(digits) ? Number(digits) : Number.NaN);
  switch (word) {
    case "wait":
      return { wait: number(rest.trim()) };
    case "hold":
      return { key: first, holdMs: others.length === 0 && number(second) };
    case "mouse":
      return { mouse: { dx: number(first), dy: number(second), ...(others.length > 0 && { buttons: others }) } };
    default:
      return { [word]: rest };
  }
}
