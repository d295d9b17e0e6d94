import { asBuffer, decodeOutput } from "../../support/text.js";
import { detailOf } from "../verdict.js";
import { collectFiles } from "./collect.js";
import type { LaunchContext, Run } from "../launch/launcher.js";
import type { Reply } from "../reply.js";
import { screenOnlyRows } from "./screen-only.js";
import { screenOf, screenshotOf, viewOf } from "./view.js";

/** Says what happened, while the machine still is where the run left it. */
export function replyOf(run: Run, { request, instruments, files: given, keepsDisk }: LaunchContext): Reply {
  const { machine, verdict, steps, bootOutput, checkpoints, elapsedMs = 0 } = run;
  const bytes = asBuffer(run.output);
  const printed = { output: decodeOutput(bytes), outputBase64: bytes.toString("base64") };
  const reports = instruments.map((instrument) => instrument.report());
  const showsScreen = request.screen || request.screenshot || verdict?.unmetWait;
  const screenOnly = showsScreen || steps.length === 0 ? undefined : screenOnlyRows(machine, bytes);
  const views = {
    ...reports.reduce((all, report) => ({ ...all, ...report }), {}),
    ...(checkpoints && { checkpoints }),
    ...(verdict?.unmetWait && viewOf(machine)),
    ...(request.screen && { screen: screenOf(machine) }),
    ...(screenOnly && { screenOnly }),
    ...(request.screenshot && { screenshot: screenshotOf(machine) }),
  };
  const caveats = [...machine.processor.caveats(), ...reports.flatMap((report) => report.caveats ?? [])];
  const readsDisks = keepsDisk || request.collect.length > 0 || instruments.some(({ reportFlushed }) => reportFlushed);
  // A DOS that the guest has damaged cannot flush. What it had written is still on the disk.
  if (readsDisks && (!verdict || verdict.unmetWait?.hasEnded)) run.flush?.();
  const { files, caveats: damage } = collectFiles(machine, request.collect);
  const outcome = verdict?.outcome ?? "completed";
  const flushed = { outcome, given: given.list.concat(request.program ?? []), prompts: run.prompts };
  for (const instrument of instruments) Object.assign(views, instrument.reportFlushed?.(flushed));
  return {
    outcome,
    ...(verdict && { detail: detailOf(verdict) }),
    ...printed,
    exitCode: steps.at(-1)?.exitCode ?? null,
    steps,
    elapsedMs,
    bootOutput,
    files,
    ...views,
    caveats: [...caveats, ...damage],
  };
}
