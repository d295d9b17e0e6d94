import { diffLines } from "diff";
import { showLine } from "../../src/report/output-text.js";
import type { Recording } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { readEntries, type Entry } from "./entries.js";
import { VERDICTS, functionsSection, verdictOf, verdictTable } from "./functions.js";

export const CATALOGUE_PAGE = packagePath("docs", "catalogue.md");

/** By a probe's folder, in the page's order. */
const AREAS = {
  handles: "Handles",
  fcbs: "FCBs",
  directories: "Directories",
  searches: "Searches",
  attributes: "Attributes and times",
  rename: "Rename and delete",
  memory: "The memory chain and allocation",
  processes: "The PSP and EXEC",
  devices: "Devices and IOCTL",
  errors: "Errors and version",
  critical: "Critical errors",
  break: "Ctrl-C and Ctrl+Break",
  shell: "The shell and batch files",
  drives: "Drives and disk changes",
  sectors: "Absolute sectors and INT 28h",
  tables: "DOS's tables",
  multiplex: "INT 2Fh and redirectors",
  sharing: "SUBST and SHARE",
  drivers: "What DOS asks of a driver",
  boot: "CONFIG.SYS",
  volumes: "Odd and damaged disks",
};

/** The text of docs/catalogue.md, from the probes' first comments and their recordings. */
export function renderCatalogue(): string {
  const entries = readEntries();
  const stray = entries.find(({ name }) => !(areaOf(name) in AREAS));
  if (stray) throw new Error(`probes/${stray.file} is in no area's folder. Move it to one.`);
  const areas = Object.entries(AREAS).map(([folder, title]): [string, Entry[]] => [
    title,
    entries.filter(({ name }) => areaOf(name) === folder),
  ]);
  return [
    introduction(entries),
    verdictTable("area", areas),
    ...functionsSection(entries),
    ...areas.flatMap(([title, ofArea]) => [`## ${title}`, ...ofArea.map(section)]),
  ]
    .join("\n\n")
    .concat("\n");
}

function areaOf(name: string): string {
  return name.split("/")[0]!;
}

function introduction(entries: Entry[]): string {
  const counts = VERDICTS.map(
    (verdict) => `${verdict} on ${entries.filter((entry) => verdictOf(entry) === verdict).length}`,
  );
  return `# The probe catalogue

<!-- Generated from the recordings under probes/ by "npm run catalogue". -->

${entries.length} questions, each with its measured answer on the built-in FreeDOS (kernel 2040), DR DOS 6.0 and MS-DOS 6.22:
${counts.join("; ")}.
Where two answers differ, \`-\` marks the lines of the first and \`+\` those of the second. Numbers are in hex, and
[Writing probes](probes.md) explains the macros.

\`probes/\` is a [suite](suites.md). \`dos-oracle check probes\` asks FreeDOS again. With \`--reference drdos6\` or
\`--reference msdos622\` it asks that system, if yours is the image named in the recordings; another release may answer
otherwise. To add a probe, put it in an area's folder, \`record\` it on all three, and run \`npm run catalogue\`.`;
}

function section({ name, file, question, controls, answers: [first, ...others] }: Entry): string {
  const base = shown(first!.recording);
  const comparisons = others.map(({ systems, recording }) => {
    const legend = `\`-\` ${first!.systems.join(" and ")}, \`+\` ${systems.join(" and ")}:`;
    return `${legend}\n\n\`\`\`diff\n${marked(base, shown(recording))}\`\`\``;
  });
  const prose = `**${escape(question)}** ${escape(controls)} [Source](../probes/${file}).`;
  return [`### ${name}`, prose, ...(others.length > 0 ? comparisons : [`\`\`\`text\n${base}\`\`\``])].join("\n\n");
}

function shown({ outcome, output }: Recording): string {
  const lines = output.replace(/[^\n]$/, "$&\n").replace(/[^\n -\uffff]/g, (control) => showLine(control));
  return outcome === "completed" ? lines : `${lines}(${outcome})\n`;
}

function marked(before: string, after: string): string {
  return diffLines(before, after)
    .map(({ added, removed, value }) => value.replace(/^(?=.)/gm, added ? "+ " : removed ? "- " : "  "))
    .join("");
}

function escape(text: string): string {
  return text.replace(/[\\*_<[]/g, "\\$&");
}
