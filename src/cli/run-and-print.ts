import type { LocalOracle, Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import type { Transcript } from "../contract/transcript.js";
import { withHostFile, withMainFile } from "../host/source-names.js";
import type { OneImageFlags } from "./asking-flags.js";
import { EXIT } from "./exit-codes.js";
import { printJson, printNotes, printOutput, saveFiles } from "./report.js";
import { requestFromFlags, withKeys } from "./request.js";
import { withWarnings } from "./with-oracle.js";

/** Runs `subject` on one image, prints the answer and passes on the DOS exit code. `file` is where a source came from. */
export async function runAndPrint(subject: Request, flags: OneImageFlags, file?: string): Promise<void> {
  const request = withMainFile(withKeys(subject, await requestFromFlags(flags)), file);
  const answer = await withWarnings(flags, request, (oracle) => runOn(oracle, request, flags), file);
  const transcript = withHostFile(answer, file);
  if (flags.json) {
    printJson(transcript);
  } else {
    printOutput(transcript, flags);
    printNotes(transcript, request, flags);
  }
  if (flags.saveImage !== undefined && !flags.json) {
    const fact = transcript.outcome === "completed" ? "is saved" : "was not saved, since the run did not complete";
    process.stderr.write(`dos-oracle: the image "${flags.saveImage}" ${fact}.\n`);
  }
  await saveFiles(transcript, flags);
  process.exitCode = transcript.outcome === "completed" ? (transcript.exitCode ?? 0) : EXIT.notCompleted;
}

/** `--disk` and `--server` exclude each other. */
async function runOn(oracle: Oracle, request: Request, flags: OneImageFlags): Promise<Transcript> {
  const { disk: file, saveImage, force } = flags;
  const disk = file === undefined ? undefined : await (oracle as LocalOracle).images.prepare([file], { asItIs: true });
  return oracle.run(request, { disk, saveImage, force });
}
