import { isDeepStrictEqual } from "node:util";
import type { BatchEffects } from "../contract/batch.js";
import {
  baseName,
  damageKey,
  fileKey,
  type Damage,
  type EffectDifference,
  type Effects,
  type FileChange,
} from "../contract/effects.js";
import type { Step, Transcript } from "../contract/transcript.js";
import { decodeOutput } from "../support/text.js";

type WithEffects = Pick<Transcript, "effects" | "outcome" | "outputBase64"> & { steps?: Partial<Step>[] };
type PromptDifference = EffectDifference & { kind: "prompt" };

/** A file that is still open has clusters that its directory entry does not yet tell of. */
const OF_OPEN_FILES: Damage["kind"][] = ["lost-clusters", "fat-copies"];

/** Many kernels write their own log there. */
const LOG_PORT = "COM1";
const SETS_PROMPT = /\bPROMPT\b/i;

/** How a candidate's effects differ from the reference's, damage first. There are none unless both were asked for them. */
export function compareEffects(reference: WithEffects, candidate: WithEffects): EffectDifference[] {
  const [a, b] = [reference.effects, candidate.effects];
  if (!a || !b) return [];
  // A candidate that ran to its end has had the time to close all that the reference closed.
  const settled = candidate.outcome === "completed" ? { ...b, openFiles: [] } : b;
  return [
    ...newDamage(a, settled).map((damage) => ({ kind: "damage" as const, damage })),
    ...compareFiles(a, settled),
    ...compareScreens(b.screen ? a.screen : seenByHost(a.screen, reference.outputBase64), b.screen),
    ...comparePrompts(reference, candidate),
    ...(a.restSha256 === b.restSha256 ? [] : [{ kind: "unlisted-effects" as const }]),
  ];
}

/**
 * Gives each way in which the prompts differ once. Two disks may start with different prompts, so one counts only after
 * a line that asks for it, or once it is no longer the first on either side.
 */
export function comparePrompts(a: WithEffects, b: WithEffects): PromptDifference[] {
  const [ours, theirs] = [a.effects?.prompts, b.effects?.prompts];
  if (!ours || !theirs) return [];
  const differences = new Map<string, PromptDifference>();
  for (const [step, reference] of ours.afterSteps.entries()) {
    const candidate = theirs.afterSteps[step] ?? reference;
    const isAsked = SETS_PROMPT.test(a.steps?.[step]?.command ?? "");
    const counts = isAsked || reference !== ours.first || candidate !== theirs.first;
    const key = JSON.stringify([reference, candidate]);
    if (counts && candidate !== reference && !differences.has(key))
      differences.set(key, { kind: "prompt", step, reference, candidate });
  }
  return [...differences.values()];
}

/** The damage of `b` that `a` does not have too. */
export function newDamage(a: BatchEffects, b: BatchEffects): Damage[] {
  const known = new Set(a.damage.map(damageKey));
  const open = openFilesOf(a, b);
  const isSettled = (damage: Damage): boolean =>
    "path" in damage ? !open.has(baseName(damage.path)) : open.size === 0 || !OF_OPEN_FILES.includes(damage.kind);
  return b.damage.filter((damage) => !known.has(damageKey(damage)) && isSettled(damage));
}

function compareFiles(a: Effects, b: Effects): EffectDifference[] {
  const isHost = !b.screen;
  const open = openFilesOf(a, b);
  const isCompared = (file: FileChange): boolean => !open.has(baseName(file.path)) && (!isHost || hostCanShow(file));
  // What a broken chain leads to is chance.
  const broken = new Set(
    a.damage.flatMap((damage) => ("path" in damage && damage.kind !== "file-time" ? fileKey(damage) : [])),
  );
  const left = new Map(b.files.filter(isCompared).map((file) => [fileKey(file), file]));
  const differences: EffectDifference[] = [];
  for (const reference of a.files
    .filter(isCompared)
    .sort((x, y) => Number(!!x.isTemporary) - Number(!!y.isTemporary))) {
    const candidate = reference.isTemporary ? findTemporary(reference, left, isHost) : left.get(fileKey(reference));
    if (candidate) left.delete(fileKey(candidate));
    const aspect = candidate ? aspectOf(reference, candidate) : "presence";
    if (aspect === "content" && broken.has(fileKey(reference))) continue;
    if (aspect) differences.push({ kind: "file-effect", aspect, reference, ...(candidate && { candidate }) });
  }
  for (const candidate of left.values()) {
    const isLog = candidate.type === "device" && candidate.path === LOG_PORT;
    if (!isLog) differences.push({ kind: "file-effect", aspect: "presence", candidate });
  }
  return differences;
}

/** Only what is there in the end counts: one image may have had a file that the other's run had to make. */
function aspectOf(a: FileChange, b: FileChange): "presence" | "content" | "attributes" | undefined {
  if (a.change === "removed" || b.change === "removed") return a.change === b.change ? undefined : "presence";
  if (a.type !== b.type) return "presence";
  const specified = (file: FileChange): string | undefined => file.unspecified?.sha256 ?? file.sha256;
  const isSameContent = a.sha256 === b.sha256 || specified(a) === specified(b);
  if (!isSameContent && !(a.source && isDeepStrictEqual(a.source, b.source))) return "content";
  return b.attributes === undefined || a.attributes === b.attributes ? undefined : "attributes";
}

/** DOS takes such a name from the clock, so any in the same folder will do. A host does not tell which are temporary. */
function findTemporary(file: FileChange, others: Map<string, FileChange>, isHost: boolean): FileChange | undefined {
  const folderOf = (each: FileChange): string => fileKey(each).slice(0, -baseName(each.path).length);
  let found: FileChange | undefined;
  for (const other of others.values()) {
    if (!(isHost ? other.change === "made" : other.isTemporary) || folderOf(other) !== folderOf(file)) continue;
    if (!aspectOf(file, other)) return other;
    found ??= other;
  }
  return found;
}

/** A folder of the host has no label, and its files have no attributes. */
function hostCanShow({ type, change, source, path }: FileChange): boolean {
  const isOnlyAttributes =
    change === "changed" && (type === "folder" || (source?.path === path && !source.addedSha256));
  return type !== "label" && !isOnlyAttributes;
}

/** A host program has no screen, so it matches only a reference that showed no word beside its output. */
function seenByHost(screen: Effects["screen"], outputBase64: string): Effects["screen"] {
  const output = screen?.only.length ? decodeOutput(Buffer.from(outputBase64, "base64")) : "";
  const hasOwnWord = (row: string): boolean => row.split(" ").some((word) => !output.includes(word));
  return { only: screen?.only.filter(hasOwnWord) ?? [], missing: [] };
}

function compareScreens(a: Effects["screen"], b: Effects["screen"]): EffectDifference[] {
  return (["missing", "only"] as const).flatMap((list) => {
    const [left, right] = [new Set(a?.[list]), new Set(b?.[list])];
    const [reference, candidate] = [
      [...left].filter((row) => !right.has(row)),
      [...right].filter((row) => !left.has(row)),
    ];
    if (reference.length + candidate.length === 0) return [];
    return { kind: list === "only" ? "screen-only" : "not-shown", reference, candidate };
  });
}

function openFilesOf(a: BatchEffects, b: BatchEffects): Set<string> {
  return new Set([...a.openFiles, ...b.openFiles]);
}
