import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { messageOf, refusal } from "../../contract/errors.js";
import { onHost, readHostFile } from "../../host/files.js";
import { isLitter } from "../../host/litter.js";
import { realPath } from "../../host/worktree.js";
import type { Suite } from "../../suite/load.js";
import { decodeUnicode } from "../../support/text-file.js";
import { matchCases } from "../gate/goal.js";
import { stateKey } from "../gate/state.js";

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)(?<=\n)---[ \t]*(?:\n|$)/s;
const MAX_PATTERNS = 10_000;
const MAX_PATTERN_LENGTH = 500;
const EXAMPLE = 'cases: [rename.asm, "handles/*"]';

const byName = new Intl.Collator("en", { numeric: true }).compare;
const pattern = z.string().min(1).max(MAX_PATTERN_LENGTH);
const frontMatterSchema = z.object({
  cases: z.union([pattern.transform((one) => [one]), z.array(pattern).min(1).max(MAX_PATTERNS)]),
});

export const taskSchema = z.object({
  name: z.string(),
  text: z.string(),
  /** The real path of its file, if it has one. */
  path: z.string().optional(),
  /** What the journal knows it by: an edited task is a new one. */
  key: z.string(),
  /** Patterns of the cases that make it done. With none, the whole gate must pass. */
  cases: z.array(z.string()).optional(),
});

export type LoopTask = z.infer<typeof taskSchema>;

export const DEFAULT_TASK = singleTask("Make the gate pass.");

export function singleTask(text: string): LoopTask {
  return { name: "task", text, key: keyOf("task", text) };
}

/** The files of a backlog, in the order of their names, with 2 before 10. */
export function readTasks(folder: string, suite: Suite): LoopTask[] {
  const names = onHost("read", folder, () => readdirSync(folder))
    .filter((name) => !isLitter(name) && statSync(join(folder, name)).isFile())
    .sort(byName);
  if (names.length === 0) throw refusal(`${folder} holds no task. Put a text file in it for each.`);
  return names.map((name) => readTask(join(folder, name), name, suite));
}

/** Adds those of `others` whose names the backlog lacks, each in its place. */
export function withTasks(backlog: LoopTask[], others: LoopTask[] = []): LoopTask[] {
  const missing = others.filter(({ name }) => !backlog.some((task) => task.name === name));
  return [...backlog, ...missing].sort((a, b) => byName(a.name, b.name));
}

function readTask(path: string, name: string, suite: Suite): LoopTask {
  const bytes = readHostFile(path);
  const text = decodeUnicode(bytes, path).replace(/\r\n?/g, "\n");
  const task = { name, text, path: realPath(resolve(path)), key: keyOf(name, bytes.toString()) };
  const [block = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  // Any other front matter, or text between two rules, is part of the task's text.
  if (!/^\W*cases["']?\s*:/m.test(yaml)) {
    if (/^\s*---\s*\ncases\s*:/.test(text)) throw refusal(`${path} does not end its front matter. Add a line "---".`);
    return task;
  }
  const cases = parseCases(yaml, path);
  const files = [...suite.cases.map(({ file }) => file), ...suite.orphans];
  const unmatched = cases.find((one) => matchCases(one, files).length === 0);
  if (unmatched !== undefined) {
    throw refusal(
      `${path} names "${unmatched}", which matches no case. Give its path in the suite's folder, or record it first.`,
    );
  }
  return { ...task, text: text.slice(block.length).trim() || "Make the cases below pass.", cases };
}

function parseCases(yaml: string, path: string): string[] {
  let value: unknown;
  try {
    // Every scalar is a string in this schema, so a case may be named 30 or 1e3.
    value = parse(yaml, { schema: "failsafe", prettyErrors: false, logLevel: "error" });
  } catch (error) {
    throw refusal(`The front matter of ${path} is not valid YAML: ${messageOf(error)}. Write it as: ${EXAMPLE}`);
  }
  const parsed = frontMatterSchema.safeParse(value);
  if (parsed.success) return parsed.data.cases;
  throw refusal(
    `"cases" in ${path} must list 1 to ${MAX_PATTERNS} paths of up to ${MAX_PATTERN_LENGTH} characters, as in: ${EXAMPLE}`,
  );
}

function keyOf(name: string, text: string): string {
  return `${name} ${stateKey(text)}`;
}
