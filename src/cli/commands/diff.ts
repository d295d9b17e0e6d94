import { join, parse } from "node:path";
import { Option, type Command } from "commander";
import { OracleError } from "../../contract/errors.js";
import type { Oracle } from "../../contract/oracle.js";
import type { DiffRequest, Request } from "../../contract/request.js";
import type { DiffResult } from "../../contract/transcript.js";
import { repeated, withAskingFlags, type AskingFlags } from "../asking-flags.js";
import type { SideFlags } from "../diff-sides.js";
import { EXIT } from "../exit-codes.js";
import { withSuiteOracle } from "../suite-flags.js";
import { addTailCommand, tailOf } from "../tail-command.js";

type DiffFlags = AskingFlags & SideFlags & { command?: string[] };

interface Comparison {
  result: DiffResult;
  /** Of the sides, in the order of the transcripts. */
  names: string[];
}

export function register(program: Command): void {
  const command = addTailCommand(program, "diff")
    .description("put one question to several images, or to a candidate too, and show where the answers differ")
    .argument("[file]", "an .asm, .com, .exe or .bat")
    .argument("[args...]", "its command tail; put -- before any that starts with --")
    .option("--image <name>", "a DOS to ask; give two or more", repeated)
    .option("--suite <dir>", "build this suite, and ask its reference and its candidate")
    .addOption(
      new Option("--candidate-file <host[=dos]>", "like --boot-file, but for the second side alone (repeatable)")
        .argParser(repeated)
        .conflicts("suite"),
    )
    .option("--command <line>", "a command line to ask, in place of a file (repeatable)", repeated);
  withAskingFlags(command, ["commands", "program", "source"]).action(buildAndDiff);
}

async function buildAndDiff(file: string | undefined, args: string[], flags: DiffFlags): Promise<void> {
  if (flags.suite === undefined) return diff(file, args, flags);
  const { afterBuild } = await import("../../suite/build.js");
  return afterBuild(flags.suite, () => diff(file, args, flags));
}

async function diff(file: string | undefined, args: string[], flags: DiffFlags): Promise<void> {
  const { image: images = [], ...others } = flags;
  const hasCandidate = flags.suite !== undefined || flags.candidateFile !== undefined;
  if (!hasCandidate && images.length < 2) {
    throw invalid("diff needs two or more images, as in: --image drdos6 --image freedos. Or give --suite.");
  }
  const [
    { printJson, printSide, saveFiles, warningsOf },
    { requestFromFlags, withKeys },
    { withHostFile, withMainFile },
  ] = await Promise.all([import("../report.js"), import("../request.js"), import("../../host/source-names.js")]);
  if ((file === undefined) === (flags.command === undefined)) {
    throw invalid("diff needs one question: give a file, or --command, but not both.");
  }
  const keys = withMainFile(await requestFromFlags(others), file);
  const { result, names } = hasCandidate
    ? await compareWithCandidate(args, keys, flags, file)
    : await compareImages({ ...withKeys(await questionOf(file, args, flags), keys), images }, flags, file);
  result.transcripts = result.transcripts.map((transcript) => withHostFile(transcript, file));
  if (flags.json) printJson(result);
  else process.stdout.write(`${result.agree ? `${names.join(" and ")} agree.\n` : ""}${result.patch}`);
  const warn = (text: string): void => void (flags.json || process.stderr.write(`dos-oracle: ${text}\n`));
  for (const [index, transcript] of result.transcripts.entries()) {
    const name = names[index] ?? "";
    // A candidate's post-mortem is in the patch.
    const isInPatch = hasCandidate && index > 0 && !result.agree;
    if (!flags.json) printSide(name, isInPatch ? { ...transcript, postMortem: undefined } : transcript);
    for (const warning of warningsOf(transcript, flags)) warn(`${name}: ${warning}`);
    await saveFiles(transcript, placesFor(name, flags));
  }
  process.exitCode = result.agree ? 0 : EXIT.difference;
}

async function compareImages(request: DiffRequest, flags: DiffFlags, file?: string): Promise<Comparison> {
  const { withWarnings } = await import("../with-oracle.js");
  const result = await withWarnings(flags, request, (oracle) => oracle.diff(request), file);
  return { result, names: request.images };
}

/** A case of the suite is asked as `check` asks it, except where `args` or a flag says otherwise. */
async function compareWithCandidate(
  args: string[],
  keys: Request,
  flags: DiffFlags,
  file?: string,
): Promise<Comparison> {
  const [{ withWarnings }, { pairingOf }, { withKeys }, { diffCandidate }] = await Promise.all([
    import("../with-oracle.js"),
    import("../diff-sides.js"),
    import("../request.js"),
    import("../../suite/diff-candidate.js"),
  ]);
  const { pairing, ofCase } = await pairingOf(flags, file);
  const request = withKeys(ofCase ? { ...ofCase, ...tailOf(args) } : await questionOf(file, args, flags), keys);
  const { reference, candidate } = pairing.config;
  // Ctrl-C does not reach a host program, which has a process group of its own, so it must be caught.
  const isHostProgram = typeof candidate === "object" && "command" in candidate;
  const use = (oracle: Oracle): Promise<DiffResult> =>
    isHostProgram
      ? withSuiteOracle(flags, (pooled, { signal }) => diffCandidate(pooled, pairing, request, signal))
      : diffCandidate(oracle, pairing, request);
  return { result: await withWarnings(flags, request, use, file), names: [reference, "candidate"] };
}

async function questionOf(file: string | undefined, args: string[], flags: DiffFlags): Promise<Request> {
  if (file === undefined) return { commands: flags.command };
  const { questionFromFile } = await import("../../host/question.js");
  return { ...(await questionFromFile(file, flags.encoding)), ...tailOf(args) };
}

/** Each image gets a folder of its own below `--out`, and a picture of its own. */
function placesFor(image: string, { out, screenshot }: AskingFlags): Pick<AskingFlags, "out" | "screenshot"> {
  const safe = image.replace(/^\.|[^\w.-]/g, "_");
  const picture = screenshot === undefined ? undefined : parse(screenshot);
  return {
    out: out === undefined ? undefined : join(out, safe),
    screenshot: picture && join(picture.dir, `${picture.name}.${safe}${picture.ext}`),
  };
}

function invalid(message: string): OracleError {
  return new OracleError("invalid-request", message);
}
