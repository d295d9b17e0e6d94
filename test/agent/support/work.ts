import { runLoop, type LoopOptions } from "../../../src/agent/index.js";
import { packagePath } from "../../../src/support/paths.js";
import { breakCandidate, commit, driver, enterProject, oracle, read, write } from "../../suite/support/project.js";

export const FIX = "fs.copyFileSync('right.sys', 'kernel/driver.sys');";
export const FIDDLE = "fs.appendFileSync('notes.txt', '.');";
export const DROP_CASE = "sh('git rm -q suite/verify.* && git commit -qm Drop');";
export const RESTORE_CASE = "sh('git revert --no-edit HEAD');";

/** Enters a project whose candidate differs, and gives an agent that takes these steps, one each time it starts. */
export async function enterWork(...steps: string[]) {
  const project = await enterProject();
  write({ "right.sys": await driver() });
  await breakCandidate();
  commit();
  const plan = `${project}.json`;
  write({ [plan]: JSON.stringify({ steps, prompts: [] }) });
  const agent = [process.execPath, packagePath("test/suite/support/agent.mjs"), plan];
  return {
    project,
    agent,
    prompts: (): string[] => JSON.parse(read(plan)).prompts,
    loop: (options: Partial<LoopOptions> = {}) => runLoop(oracle, "suite", { agent, ...options }),
  };
}
