import type { Pair } from "../calls/compare.js";
import { isQuery } from "../calls/conventions.js";
import { bytesOf, functionOf } from "../calls/record.js";
import { FCB, fcbStart } from "../calls/structures/fcb.js";
import type { CallDifference, Fact } from "../compare/calls.js";
import { firstDifferentByte, type DetailedAnswer } from "../compare/differences.js";
import { newDamage } from "../compare/effects.js";
import { baseName, fileKey, type FileChange } from "../contract/effects.js";
import type { DetailedCall } from "../contract/experiment.js";
import { hex } from "../support/hex.js";
import { DOES_NOTHING, fromHereOn, losesLastByte, testImitations } from "./audit.js";
import type { Lead } from "./bisect.js";
import type { Lab } from "./lab.js";
import type { Traces } from "./traces.js";
import { FCB_CLOSE, unlikeFiles } from "./unlike-files.js";

/** Its `name` is that of an aspect, such as the size. */
type FileFact = Fact & { file: string };

/** These leave the file's size in the FCB. */
const SIZED = [0x0f, 0x15, 0x16, 0x22, 0x28];

/**
 * Finds the first call after which the disks differ, though both sides have asked for the same. It ends the program
 * after a call, on both sides, looks at the disks from outside, and bisects. Only calls before the `symptom` count.
 */
export async function auditDisks(lab: Lab, traces: Traces, symptom?: DetailedCall): Promise<Lead | undefined> {
  const own = traces.pairs.filter(([call]) => !call.isShells && call.index < (symptom?.index ?? Infinity));
  const isOnFile = ([call]: Pair<DetailedCall>): boolean =>
    traces.filesOf(call).length > 0 && !isQuery(functionOf(call).number ?? 0);
  const cuts = own.filter((pair, at) => at === 0 || isOnFile(pair));
  const lookAfter = async (at: number): Promise<FileFact | "same" | undefined> => {
    const pair = cuts[at]!;
    const [reference, candidate] = await lab.runBoth((side) => ({
      changes: [{ ...traces.addressOf(pair[side]), isLast: true }],
    }));
    return reference && candidate && (compareDisks([reference, candidate], unlikeFiles(traces, pair[0])) ?? "same");
  };
  let [same, differing] = [-1, cuts.length - 1];
  let fact = differing > 0 ? await lookAfter(differing) : undefined;
  if (typeof fact !== "object") return undefined;
  while (differing - same > 1) {
    const middle = (same + differing) >> 1;
    const found = await lookAfter(middle);
    if (!found) return undefined;
    if (found === "same") same = middle;
    else [differing, fact] = [middle, found];
  }
  // Then it is the shell, or the exit itself.
  if (differing === 0) return undefined;
  const { file } = fact;
  const calls = firstWrongSize(traces, cuts.slice(0, differing + 1), file) ?? cuts[differing]!;
  const call: CallDifference = { kind: "effect", index: calls[0].index, calls, fields: [], fact: factOf(fact, file) };
  return confirm(lab, traces, call, file, calls === cuts[differing]);
}

/** An FCB's file is seen on the disk only once it is closed. Before that, the FCB has its size. */
function firstWrongSize(traces: Traces, pairs: Pair<DetailedCall>[], file: string): Pair<DetailedCall> | undefined {
  const sizeOf = ({ buffersAfter }: DetailedCall): number => {
    const fcb = bytesOf(buffersAfter["DS:DX"]);
    return fcb.readUInt32LE(fcbStart(fcb[0]) + FCB.size);
  };
  if (functionOf(pairs.at(-1)![0]).number !== FCB_CLOSE) return undefined;
  const hasSize = (call: DetailedCall): boolean =>
    SIZED.includes(functionOf(call).number ?? 0) && traces.filesOf(call).includes(file);
  return pairs.find(([a, b]) => hasSize(a) && sizeOf(a) !== sizeOf(b));
}

/** The cut has shown what the call does. That is the cause if the answer has this very file, or if an imitation fails alike. */
async function confirm(lab: Lab, traces: Traces, call: CallDifference, file: string, isAtCut: boolean): Promise<Lead> {
  const [first] = call.calls as Pair<DetailedCall>;
  const imitations = [losesLastByte(first.before.cx ?? 0), DOES_NOTHING];
  const verdict = await testImitations(lab, traces, fromHereOn(traces, call), imitations);
  if (verdict?.isConfirmed) return { call, verdict, files: [file] };
  const unlike = unlikeFiles(traces);
  const names = [file];
  for (const [each] of traces.pairs) {
    const [from = "", to] = traces.filesOf(each);
    if (to && each.index > first.index && names.includes(from)) names.push(to);
  }
  const isInAnswer =
    compareDisks(lab.answers, { has: (name) => !names.includes(name) || unlike.has(name) }) !== undefined;
  return {
    call,
    files: [file],
    verdict: { ...verdict, matters: true, isConfirmed: isAtCut && isInAnswer, share: verdict?.share ?? 0 },
  };
}

export function factOf({ name, reference, candidate }: FileFact, file: string): Fact {
  return { name: `${name} of ${file}`, reference, candidate };
}

export function compareDisks(answers: Pair<DetailedAnswer>, unlike: Pick<Set<string>, "has">): FileFact | undefined {
  const [a, b] = answers.map(({ effects }) => {
    const files = (effects?.files ?? []).filter(({ path, isTemporary }) => !isTemporary && !unlike.has(baseName(path)));
    return new Map(files.map((file) => [fileKey(file), file]));
  }) as Pair<Map<string, FileChange>>;
  for (const key of new Set([...a.keys(), ...b.keys()])) {
    const pair = [a.get(key), b.get(key)];
    const file = baseName(key);
    for (const [name, read] of aspectsOf(pair)) {
      const [reference, candidate] = pair.map(read) as Pair<string>;
      if (reference !== candidate) return { file, name, reference, candidate };
    }
  }
  const lost = answers[0].effects && answers[1].effects && newDamage(answers[0].effects, answers[1].effects);
  const file = lost
    ?.flatMap((damage) => (damage.kind === "file-time" ? baseName(damage.path) : []))
    .find((name) => !unlike.has(name));
  return file ? { file, name: "time", reference: "the one that was set", candidate: "another" } : undefined;
}

function aspectsOf(pair: (FileChange | undefined)[]): [name: string, read: (file?: FileChange) => string][] {
  const contentOf = (file?: FileChange): Buffer => Buffer.from(file?.base64 ?? "", "base64");
  const offset = firstDifferentByte(pair.map(contentOf) as Pair<Buffer>);
  const hashOf = (file?: FileChange): string | undefined => file?.unspecified?.sha256 ?? file?.sha256;
  const content = (file?: FileChange): string => {
    const byte = contentOf(file)[offset];
    return byte === undefined ? `SHA-256 ${hashOf(file)}` : `${hex(byte, 2)}h at offset ${offset}`;
  };
  const isSameContent = pair[0]?.sha256 === pair[1]?.sha256 || hashOf(pair[0]) === hashOf(pair[1]);
  return [
    ["state", (file) => file?.change ?? "as it was"],
    ["size", (file) => `${file?.size} bytes`],
    ["attributes", (file) => `${hex(file?.attributes ?? 0, 2)}h`],
    ["content", isSameContent ? () => "" : content],
  ];
}
