/** The catalogue in pieces that fit a model's context: its page in the manual is over 100 KB. */
import { existsSync, readFileSync } from "node:fs";
import { ResourceNotFoundError } from "@modelcontextprotocol/server";
import { readCatalogue, type CatalogueEntry } from "../suite/catalogue.js";
import { packagePath } from "../support/paths.js";
import { CATALOGUE_URI } from "./guidance.js";

/** The package's own files do not change while it runs. */
let entries: CatalogueEntry[] | undefined;

export function catalogueIndex(): string {
  const lines = (entries ??= readCatalogue()).map((entry) => `- ${entry.name}: ${entry.question} ${verdictOf(entry)}`);
  return [`Read ${CATALOGUE_URI}/NAME for a question's probe, and each system's answer.`, "", ...lines, ""].join("\n");
}

export function catalogueEntry(uri: string, name: string): string {
  const entry = (entries ??= readCatalogue()).find((each) => each.name === name);
  if (!entry) throw new ResourceNotFoundError(uri, `The catalogue has no such entry. ${CATALOGUE_URI} lists them.`);
  const files = [entry.file, ...entry.includes, `${name}.case.json`].filter((file) =>
    existsSync(packagePath("probes", file)),
  );
  return [
    `# ${entry.question}\n`,
    ...files.map((file) => section(file, file)),
    ...entry.answers.map(({ systems, file }) => section(systems.join(", "), file)),
  ].join("\n");
}

function verdictOf({ answers }: CatalogueEntry): string {
  if (answers.length === 1) return "All agree.";
  return answers.length > 2
    ? "All differ."
    : `${answers.find(({ systems }) => systems.length === 1)?.systems[0]} differs.`;
}

function section(title: string, file: string): string {
  const text = readFileSync(packagePath("probes", file), "utf8");
  return `## ${title}\n\n\`\`\`\n${text.trimEnd()}\n\`\`\`\n`;
}
