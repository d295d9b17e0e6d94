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
  const answer = await withWarnings(flags, request, (oracle) => runOn(oracle, request, flags.disk), file);
  const transcript = withHostFile(answer, file);
  if (flags.json) {
    printJson(transcript);
  } else {
    printOutput(transcript, flags);
    printNotes(transcript, request, flags);
  }
  await saveFiles(transcript, flags);
  process.exitCode = transcript.outcome === "completed" ? (transcript.exitCode ?? 0) : EXIT.notCompleted;
}

/** `--disk` and `--server` exclude each other. */
async function runOn(oracle: Oracle, request: Request, diskFile: string | undefined): Promise<Transcript> {
  if (diskFile === undefined) return oracle.run(request);
  return oracle.run(request, { disk: await (oracle as LocalOracle).images.prepare([diskFile], { asItIs: true }) });
}
