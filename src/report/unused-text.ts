import { win32 } from "node:path";
import { BootFileTally, type UnusedFiles } from "../compare/unused-files.js";
import type { Request } from "../contract/request.js";
import type { Transcript } from "../contract/transcript.js";
import { listNames } from "./finding.js";

export function describeUnused(facts: UnusedFiles, launch?: Request["launch"]): string {
  const { unused, image, booted } = facts;
  const clause = (wanted: string, what: string): string[] => {
    const paths = unused.flatMap(({ path, use }) => (use === wanted ? path : []));
    return paths.length > 0 ? [`${listNames(paths)} ${paths.length > 1 ? "were" : "was"} ${what}`] : [];
  };
  const clauses = [...clause("unread", "never read"), ...clause("not-run", "read but never run")];
  return `${clauses.join(", and ")}: "${image}" boots ${listNames(booted) || "no file"}. ${adviceFor(facts, launch)}`;
}

/** For one question: says so if none of its boot files ran, and one of them was not used. */
export function describeUnusedInRun({ bootFiles, launch }: Request, transcript: Transcript): string[] {
  if (!bootFiles || transcript.steps.length === 0) return [];
  const unused = new BootFileTally().add(transcript).findUnused({ isWhole: false });
  return unused ? [describeUnused(unused, launch)] : [];
}

function adviceFor({ unused, booted, others }: UnusedFiles, launch: Request["launch"]): string {
  const { path } = unused[0]!;
  const namesake = others.find((other) => win32.basename(other) === win32.basename(path));
  if (namesake) return `${namesake} was read in its place. Give yours that path.`;
  return [
    ...(booted[0] === undefined ? [] : [`A kernel needs the name ${booted[0]}.`]),
    `A driver or a shell needs a line in CONFIG.SYS, such as DEVICE=C:\\${path}.`,
    ...(launch === "as-shell" ? ['Under "as-shell" no shell runs: to test yours, leave "launch" out.'] : []),
    "Run or read any other file, or take it out of the boot files.",
  ].join(" ");
}
