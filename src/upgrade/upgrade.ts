import { resolve } from "node:path";
import { displayPath } from "../suite/layout.js";
import { upgradeFormat1 } from "./format-1/upgrade.js";
import type { UpgradeReport } from "./report.js";
import { SuiteWriter } from "./writer.js";

/** Oldest first. Each step passes over what is newer than its format, and can be stopped and run again. */
const STEPS: ((writer: SuiteWriter) => Promise<void>)[] = [upgradeFormat1];

export async function upgradeSuite(path: string): Promise<UpgradeReport> {
  const writer = new SuiteWriter(resolve(path));
  for (const step of STEPS) await step(writer);
  const { folder, recordings, edits, problems } = writer;
  return { format: 1, suite: displayPath(folder), ok: problems.length === 0, recordings, edits, problems };
}
