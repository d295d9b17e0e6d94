import { resolve } from "node:path";
import type { CheckReport } from "../contract/check.js";
import type { Oracle } from "../contract/oracle.js";
import { BuildError, afterBuild } from "./build.js";
import { checkSuite, type CheckOptions as BuiltOptions } from "./check.js";
import { CONFIG_FILE, displayPath } from "./layout.js";
import { loadSuite, readConfig, type Suite } from "./load.js";

export interface CheckOptions extends BuiltOptions {
  /** With false, the suite's `build` is not run first. */
  build?: boolean;
}

export type OpenSuite = Pick<Suite, "folder" | "config"> & Partial<Suite>;

export function buildAndCheck(oracle: Oracle, suite: OpenSuite, options: CheckOptions = {}): Promise<CheckReport> {
  return buildAndReport(suite, options, (listed) => checkSuite(oracle, listed, options));
}

/** A build that fails is a report too. The cases are listed after the build, which may make some. */
export async function buildAndReport(
  suite: OpenSuite,
  options: Pick<CheckOptions, "build" | "signal">,
  judge: (suite: Suite) => Promise<CheckReport>,
): Promise<CheckReport> {
  const { folder, config, cases, orphans } = suite;
  const isBuilt = options.build === false || config.build.length === 0;
  const listed = (): Suite =>
    isBuilt && cases && orphans ? { folder, config, cases, orphans } : { ...loadSuite(folder, config), config };
  const check = async (): Promise<CheckReport> => judge(listed());
  try {
    return await (isBuilt ? check() : afterBuild(suite, check, options.signal));
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    return {
      format: 1,
      suite: displayPath(folder),
      reference: config.reference,
      candidate: config.candidate !== undefined,
      ok: false,
      passed: 0,
      accepted: 0,
      total: 0,
      notAsked: cases?.length ?? 0,
      partial: true,
      results: [{ file: CONFIG_FILE, failure: { kind: "build-failed", message: error.summary, diff: error.output } }],
    };
  }
}

/** A suite of which only `oracle.json` has been read, since its build may make the rest. */
export function openSuite(path: string, reference?: string): Pick<Suite, "folder" | "config"> {
  const folder = resolve(path);
  const config = readConfig(folder);
  return { folder, config: { ...config, reference: reference ?? config.reference } };
}
