import { InvalidArgumentError, type Command } from "commander";
import { FUZZ_AREAS, FUZZ_LIMITS, type FuzzArea } from "../contract/fuzz.js";
import { numberBetween, showStatus } from "./suite-flags.js";

const PROGRESS_MS = 100;

export interface SearchFlags {
  seed?: number;
  cases?: number;
  seconds?: number;
  area?: FuzzArea[];
}

/** Adds the flags that `fuzz` and `explore` share. `results` names what the command gives. */
export function searchFlags(command: Command, results: string, defaultSeconds: number): Command {
  return command
    .option(
      "--seed <n>",
      `with --cases, the same seed gives the same ${results} (default: a random one)`,
      numberBetween(0, FUZZ_LIMITS.seed),
    )
    .option("--cases <n>", "stop after this many sequences of calls", numberBetween(1, FUZZ_LIMITS.cases))
    .option(
      "--seconds <n>",
      `stop after this long (default, with no --cases: ${defaultSeconds})`,
      numberBetween(1, FUZZ_LIMITS.seconds),
    )
    .option("--area <name>", `only calls of this area (repeatable): ${FUZZ_AREAS.join(", ")}`, areas);
}

/** Gives what shows progress on a terminal, a few times a second. */
export function throttledStatus<Progress>(
  describe: (progress: Progress) => string,
): ((progress: Progress) => void) | undefined {
  if (!process.stderr.isTTY) return undefined;
  let shownAt = -Infinity;
  return (progress) => {
    if (performance.now() - shownAt < PROGRESS_MS) return;
    shownAt = performance.now();
    showStatus(describe(progress));
  };
}

function areas(text: string, earlier: FuzzArea[] = []): FuzzArea[] {
  const named = text
    .split(",")
    .map((name) => FUZZ_AREAS.find((area) => area === name.toLowerCase() || area === `${name.toLowerCase()}s`));
  if (named.every((area) => area !== undefined)) return [...earlier, ...named];
  throw new InvalidArgumentError(`The areas are: ${FUZZ_AREAS.join(", ")}.`);
}
