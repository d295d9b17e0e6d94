import type { Request } from "../../../../contract/request.js";
import type { Transcript } from "../../../../contract/transcript.js";
import type { CandidateReply } from "../../../../suite/candidates/candidate.js";
import type { Pair } from "../../pair.js";
import { STATE_LINE } from "../case.js";
import type { Utility } from "../generate/generate.js";
import { BIN, drivesOf, TREE, type Tree } from "../tree.js";
import { hasPrintedState, unsharedVariables, variablesOf } from "./compare.js";
import type { Stage } from "./sides.js";

export const LEAD = ["D:"];
/** For a shell that cannot change the drive yet. */
const LEAD_BY_PROGRAM = [`${BIN}GO`];
const UNKNOWN = "XYZZY";
const PROGRAM = /\.(COM|EXE|BAT)$/;
const ON_D = /^D: AL=03$/m;

type Ask = (request: Request) => Promise<[Transcript, CandidateReply]>;

/** Gives the tree with its programs assembled, which spares each case that work. */
export async function assembledTree(run: (request: Request) => Promise<Transcript>): Promise<Tree> {
  const sources = Object.entries(TREE).filter(([, file]) => typeof file === "object" && "source" in file);
  const { files } = await run({
    files: Object.fromEntries(sources),
    commands: ["REM"],
    collect: ["BIN\\*.*", "BIN\\TWO\\*.*"],
  });
  return { ...TREE, ...Object.fromEntries(sources.map(([path]) => [path, files[path.replaceAll("/", "\\")]!])) };
}

/** Finds out what the candidate's shell can do of the things that the cases use, none of which it needs. */
export async function openStage(pair: Pair): Promise<{ stage: Stage; utilities: Utility[] } | { unfit: string }> {
  const { oracle, reference: image, candidate, call, masks = [] } = pair;
  const askReference = (request: Request): Promise<Transcript> => oracle.run({ ...request, image }, call);
  const tree = await assembledTree(askReference);
  const onTree = (given: Request): Request => ({
    ...given,
    drives: drivesOf(tree, false),
    debug: { postMortem: false },
  });
  const ask: Ask = async (given) => {
    const request = onTree(given);
    const transcript = await askReference(request);
    return [transcript, await candidate.ask({ request, call, transcript })];
  };

  const [sample, reply] = await ask({ commands: [STATE_LINE, UNKNOWN] });
  if (reply.status !== "answered" || !reply.transcript) return { unfit: "reason" in reply ? reply.reason : "" };
  const [ours = "", theirs = ""] = [sample, reply.transcript].map(({ steps }) => steps[0]?.output);
  if (variablesOf(ours).length === 0 || sample.outcome !== "completed")
    return { unfit: "The reference does not run a program from a second hard disk." };
  const hasState = hasPrintedState(theirs) && reply.transcript.steps.length > 1;
  const unknownOf = ({ steps }: Transcript): string => longestPart(steps[1]?.output ?? "");

  const utilities = await findUtilities(ask, (given) => askReference(onTree(given)), reply.transcript);
  const unused = candidate.whyUnused?.({ isWhole: false });
  if (unused !== undefined) return { unfit: unused };
  const stage: Stage = {
    ...{ tree, masks, hasState },
    lead: await findLead(ask, hasState),
    unknown: [unknownOf(sample), unknownOf(reply.transcript)],
    variables: hasState ? unsharedVariables(variablesOf(ours), variablesOf(theirs)) : [[], []],
  };
  return { stage, utilities };
}

async function findLead(ask: Ask, hasState: boolean): Promise<string[]> {
  for (const lead of hasState ? [LEAD, LEAD_BY_PROGRAM] : [LEAD]) {
    const [, { transcript }] = await ask({ commands: [...lead, ...(hasState ? [STATE_LINE] : [])] });
    const isQuiet = transcript?.outcome === "completed" && transcript.steps[0]?.output.trim() === "";
    if (isQuiet && (!hasState || ON_D.test(transcript.output))) return lead;
  }
  return [];
}

/** Gives the candidate's programs that its boot does not run, and that take the place of one of the reference's. */
async function findUtilities(
  ask: Ask,
  askReference: (request: Request) => Promise<Transcript>,
  { bootFileUse = {} }: Transcript,
): Promise<Utility[]> {
  const utilities: Utility[] = [];
  const paths = Object.keys(bootFileUse).filter((path) => PROGRAM.test(path) && bootFileUse[path] === "unread");
  for (const path of paths) {
    for (const command of [`C:\\${path}`, path.replace(/^.*\\|\.\w+$/g, "")]) {
      const request = { commands: [...LEAD, `${command} /? <\\BIN\\ENTER.IN`] };
      // The candidate is not asked unless the reference has the program, since its run would count as a use of the file.
      const ours = await askReference(request);
      if (ours.outcome === "completed" && ours.exitCode === null) continue;
      const [, { transcript: theirs }] = await ask(request);
      if (!theirs || theirs.bootFileUse?.[path] === "unread") continue;
      const switches = `${ours.output} ${theirs.output}`.match(/(?<=[\s[|])[/+-][A-Z+]\w?\b|\/\+/gi) ?? [];
      utilities.push({ command, switches: [...new Set(switches)] });
      break;
    }
  }
  return utilities;
}

function longestPart(message: string): string {
  return message
    .split(new RegExp(`${UNKNOWN}|\n`, "i"))
    .reduce((longest, part) => (part.trim().length > longest.length ? part.trim() : longest), "");
}
