import { DETAIL_LIMITS, type CaseDetails } from "../../contract/case-details.js";

/** Of an answer that is too long, so many characters are kept before the first that differs. */
const LEAD = 2000;

export function cutText(text: string, start = 0): string {
  const end = start + DETAIL_LIMITS.text;
  const gap = (length: number): string[] => (length > 0 ? [`⟦${length} characters left out⟧`] : []);
  return [...gap(start), text.slice(start, end), ...gap(text.length - end)].join("\n");
}

/** Long answers are cut around their first difference, so that it is always shown. */
export function cutAnswers(reference: string, candidate: string | undefined): CaseDetails["answers"] {
  if (candidate === undefined) return { reference: cutText(reference) };
  let same = 0;
  while (same < reference.length && reference[same] === candidate[same]) same++;
  const isLong = Math.max(reference.length, candidate.length) > DETAIL_LIMITS.text;
  const start = isLong && reference !== candidate && same > DETAIL_LIMITS.text - LEAD ? same - LEAD : 0;
  return { reference: cutText(reference, start), candidate: cutText(candidate, start) };
}
