import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OracleError } from "../../contract/errors.js";
import { DEFAULTS, LIMITS } from "../../contract/limits.js";
import type { Oracle } from "../../contract/oracle.js";
import type { Outcome } from "../../contract/transcript.js";
import { describeEnding, shortenOutput } from "../../host/process-group.js";
import type { CommandCandidate } from "../config.js";
import { SetupError, asCaseError } from "../errors.js";
import type { AnsweredRequest, Candidate, CandidateReply } from "./candidate.js";
import { prepareCommand } from "./host-command-line.js";
import { collectFrom, folderEffects, readFolder } from "./host-results.js";
import { fillFolder } from "./host-folder.js";
import { refuseWhatNeedsPc } from "./host-limits.js";
import { mayNotHaveRun } from "./host-missing.js";
import { runHostProgram, type HostRun } from "./host-run.js";
import { EXITS_AT_ONCE } from "./own-files.js";

/** Added to a case's own time limit, which allows nothing for an emulator to start. */
const START_MS = 5000;
const [CR, LF] = [0x0d, 0x0a];

/** A program of this host that runs DOS programs: an emulator, or a compatibility layer. */
export function openHostCandidate(oracle: Oracle, suiteFolder: string, config: CommandCandidate): Candidate {
  const fillCommand = prepareCommand(config.command, suiteFolder);

  async function answer({ request, call, transcript }: AnsweredRequest, folder: string): Promise<CandidateReply> {
    refuseWhatNeedsPc(request);
    const program = await fillFolder(oracle, folder, request, call);
    const command = fillCommand({ program, args: request.args ?? "" });
    const { timeLimitMs = DEFAULTS.timeLimitMs } = request;
    const limitMs = config.timeoutSeconds === undefined ? timeLimitMs + START_MS : config.timeoutSeconds * 1000;
    const before = readFolder(folder);
    const run = await runHostProgram(command, folder, limitMs, call.signal);
    const after = readFolder(folder);
    const { outcome, detail } = outcomeOf(run, limitMs);
    const exitCode = outcome === "completed" ? (run.end.exitCode ?? null) : null;
    const stderr = shortenOutput(run.stderr.toString());
    return {
      status: "answered",
      answer: {
        outcome,
        ...(detail && { detail }),
        outputBase64: withDosLineEnds(run.stdout, Buffer.from(transcript.outputBase64, "base64")).toString("base64"),
        steps: [{ exitCode, termination: exitCode === null ? null : "normal" }],
        files: collectFrom(after, request.collect ?? []),
        effects: folderEffects(before, after, transcript.effects?.files ?? []),
      },
      ...(stderr && { notes: `Its standard error:\n${stderr}` }),
    };
  }

  async function askInNewFolder(asked: AnsweredRequest): Promise<CandidateReply> {
    const folder = mkdtempSync(join(tmpdir(), "dos-oracle-case-"));
    try {
      const reply = await answer(asked, folder).catch(asCaseError);
      return reply instanceof OracleError ? { status: "cannot-be-asked", reason: reply.message } : reply;
    } finally {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  const seemsMissing = (reply: CandidateReply): boolean => mayNotHaveRun(reply, config.command, suiteFolder);
  let control: Promise<CandidateReply> | undefined;
  return {
    canTrace: false,
    async ask(asked) {
      const reply = await askInNewFolder(asked);
      const askControl = (): Promise<CandidateReply> =>
        (control ??= askInNewFolder({ ...asked, request: { program: EXITS_AT_ONCE } }));
      // A DOS program may print what the shell does, or exit with the same code.
      if (seemsMissing(reply) && seemsMissing(await askControl())) {
        const message = `The candidate's command cannot be run: ${config.command}. Build or install its program, or correct "command".`;
        throw new SetupError([message, reply.notes].filter(Boolean).join("\n"));
      }
      const { outcome } = asked.transcript;
      if (outcome === "completed" || !endsAs(outcome, reply)) return reply;
      // A command that hangs or dies whatever it is given would pass every case that was recorded as doing so.
      if (!endsAs(outcome, await askControl())) return reply;
      const reason =
        `The command ends as "${outcome}" even with a program that exits at once, ` +
        "so it proves nothing that it does so here. Make it run such a program.";
      return { status: "cannot-be-asked", reason };
    },
  };
}

function endsAs(outcome: Outcome, reply: CandidateReply): boolean {
  return reply.status === "answered" && reply.answer.outcome === outcome;
}

function outcomeOf({ end, stoppedBy }: HostRun, limitMs: number): { outcome: Outcome; detail?: string } {
  if (stoppedBy === "timeout") {
    const advice = 'If it is only slow, give the candidate a higher "timeoutSeconds".';
    return { outcome: stoppedBy, detail: `The command was ended at its time limit of ${limitMs / 1000} s. ${advice}` };
  }
  if (stoppedBy) return { outcome: stoppedBy, detail: `The command printed over ${LIMITS.outputBytes} bytes.` };
  if (end.exitCode === undefined) return { outcome: "crashed", detail: `The command ${describeEnding(end)}.` };
  return { outcome: "completed" };
}

/** Each LF with no CR stands for CRLF, except where the reference has a bare LF too, which a host cannot tell apart. */
function withDosLineEnds(output: Buffer, reference: Buffer): Buffer {
  const converted = Buffer.alloc(2 * output.length);
  let length = 0;
  for (const [index, byte] of output.entries()) {
    const isBareInReference = reference[length] === LF && reference[length - 1] !== CR;
    if (byte === LF && output[index - 1] !== CR && !isBareInReference) converted[length++] = CR;
    converted[length++] = byte;
  }
  return converted.subarray(0, length);
}
