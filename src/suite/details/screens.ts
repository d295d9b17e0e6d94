import type { DetailedAnswer } from "../../compare/differences.js";
import { maskAnswers } from "../../compare/masks.js";
import { compareScreens } from "../../compare/screen-cells.js";
import type { ScreenPair, ShownScreen } from "../../contract/case-details.js";
import { withoutDetail, type JudgedCase } from "./judged-case.js";

const LAST = "At the end";

/** The screens that are part of a case's answer, or in which the two sides differ. */
export async function screensOf(judged: JudgedCase): Promise<ScreenPair[]> {
  const { testCase, asked, verdict } = judged;
  const [reference, candidate] = (await withPictures(judged).catch(withoutDetail)) ?? [
    asked.transcript,
    verdict?.answer,
  ];
  if (!reference.screen && !reference.screenshot) return [];
  const masked = candidate && maskAnswers([reference, candidate], testCase.masks);
  const lines = masked?.map(({ screen }) => screen?.lines ?? []);
  return [{ name: LAST, ...compareScreens(lastScreen(reference), candidate && lastScreen(candidate), lines) }];
}

function lastScreen({ screen, screenshot }: DetailedAnswer): ShownScreen | undefined {
  return (screen ?? screenshot) && { lines: screen?.lines ?? [], ...(screenshot && { png: screenshot.base64 }) };
}

/** Asks both sides of a failure again, for the screen as VGA draws it, if the screen has a part in the case. */
async function withPictures(judged: JudgedCase): Promise<[DetailedAnswer, DetailedAnswer] | undefined> {
  const { oracle, candidate, asked, verdict } = judged;
  if (!candidate || !verdict?.transcript || verdict.failure?.about !== "answer") return undefined;
  const isShown = verdict.failure.differences.some(({ kind }) => kind === "screen-only" || kind === "not-shown");
  if (!isShown && !asked.request.screen && !asked.request.screenshot) return undefined;
  const request = { ...asked.request, screen: true, screenshot: true, debug: { postMortem: false } };
  const transcript = await oracle.run(request, asked.call);
  const reply = await candidate.ask({ ...asked, request, transcript });
  return reply.status === "answered" ? [transcript, reply.answer] : undefined;
}
