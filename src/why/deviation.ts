import { findDifferences, type DetailedAnswer, type Difference } from "../compare/differences.js";
import { baseName, damageKey, fileKey } from "../contract/effects.js";
import { sha256 } from "../support/hash.js";
import { asBuffer } from "../support/text.js";

/** The smallest parts in which an answer is not the reference's: a line, an exit code, a file. Each has what it is instead. */
export type Deviation = Set<string>;

/** It stands between a part's place and its value. */
const INSTEAD = "\0=";
const EXTRA_FILE = "extra";

export function deviationOf(reference: DetailedAnswer, answer: DetailedAnswer): Deviation {
  const deviation: Deviation = new Set();
  for (const difference of findDifferences(reference, answer)) {
    for (const part of partsOf(difference)) {
      // Files that only this side has left may have temporary names, so they are known by their size, and counted.
      let key = `${difference.kind} ${part}`;
      while (part.startsWith(EXTRA_FILE) && deviation.has(key)) key += "+";
      deviation.add(key);
    }
  }
  return deviation;
}

/** Where an answer is wrong, whatever it has there. */
export function placesOf(deviation: Deviation): Deviation {
  return new Set([...deviation].map((part) => part.split(INSTEAD)[0]!));
}

/** Leaves out the lines of text that only the other answer has. */
export function withoutNewLines(deviation: Deviation): Deviation {
  return new Set([...deviation].filter((part) => !/^\S+ \+/.test(part)));
}

/** The names, less their folders, of the files that are wrong in an answer. */
export function filesIn(differences: Difference[]): string[] {
  return differences.flatMap((each) => {
    if (each.kind === "file") return baseName(each.path);
    if (each.kind === "damage") return "path" in each.damage ? baseName(each.damage.path) : [];
    return each.kind === "file-effect" ? baseName((each.reference ?? each.candidate)!.path) : [];
  });
}

/** `share` is 1 if the two are equal, and 0 if they have nothing in common. */
export function overlapOf(some: Deviation, failure: Deviation): { share: number; isWithin: boolean } {
  const common = [...some].filter((part) => failure.has(part)).length;
  return { share: common / Math.max(some.size + failure.size - common, 1), isWithin: common === some.size };
}

function partsOf(difference: Difference): string[] {
  switch (difference.kind) {
    case "outcome":
      return [INSTEAD + difference.values[1].outcome];
    case "output": {
      const [a = [], b = []] = difference.values.map((bytes) => asBuffer(bytes).toString("latin1").split("\n"));
      return changedLines(a, b);
    }
    case "step":
      return [`${difference.index}${INSTEAD}${difference.values[1]?.exitCode} ${difference.values[1]?.termination}`];
    case "file":
      return [difference.path, `${difference.path}${INSTEAD}${difference.values[1] && sha256(difference.values[1])}`];
    case "screen":
      return changedLines(difference.values[0]?.lines ?? [], difference.values[1]?.lines ?? []);
    case "screen-only":
    case "not-shown":
      return changedLines(difference.reference, difference.candidate);
    case "damage":
      return [damageKey(difference.damage)];
    case "file-effect": {
      const { aspect, reference, candidate } = difference;
      if (!reference && candidate?.change === "made") return [`${EXTRA_FILE} ${candidate.size}`];
      const file = `${fileKey((reference ?? candidate)!)} ${aspect}`;
      const content = candidate?.unspecified?.sha256 ?? candidate?.sha256;
      return [file, `${file}${INSTEAD}${candidate?.change} ${candidate?.attributes} ${content}`];
    }
    default:
      return [sha256(JSON.stringify(difference))];
  }
}

/** Lines that differ only in their order or their number are one part. */
function changedLines(a: string[], b: string[]): string[] {
  const [left, right] = [new Set(a), new Set(b)];
  const lines = [
    ...a.filter((line) => !right.has(line)).map((line) => `-${line}`),
    ...b.filter((line) => !left.has(line)).map((line) => `+${line}`),
  ];
  return lines.length > 0 ? lines : [INSTEAD + sha256(b.join("\n"))];
}
