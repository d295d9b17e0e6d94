import { cpSync, readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, vi } from "vitest";
import { sha256 } from "../../src/support/hash.js";
import { packagePath } from "../../src/support/paths.js";
import { cli, enterFolder, git, write } from "../suite/support/project.js";
import { scratchHome } from "../support/scratch.js";

export const frozen = (release: string, ...parts: string[]) => packagePath("test", "compat", release, ...parts);
export const readFrozen = (release: string, ...parts: string[]) => readFileSync(frozen(release, ...parts), "utf8");

export function enterFrozenProject(release: string): string {
  const folder = enterFolder();
  cpSync(frozen(release, "project"), folder, { recursive: true });
  return folder;
}

/** The project as the loop and the hook left it: its base commit, and their state. */
export function enterStoppedProject(release: string) {
  const root = enterFrozenProject(release);
  for (const role of ["AUTHOR", "COMMITTER"]) vi.stubEnv(`GIT_${role}_DATE`, "2026-01-01T00:00:00Z");
  git("init", "-q");
  git("add", "-A");
  git("commit", "-q", "-m", "Base");
  vi.unstubAllEnvs();
  expect(git("rev-parse", "HEAD")).toBe(JSON.parse(readFrozen(release, "state", "loop.json")).base.commit);
  write({ "first.txt": "1\n" });

  const env = { DOS_ORACLE_HOME: scratchHome() };
  const state = join(env.DOS_ORACLE_HOME, "store", "suites", `suite-${sha256(resolve("suite")).slice(0, 16)}`);
  for (const file of ["loop.json", `sessions/${readdirSync(frozen(release, "state", "sessions"))[0]}`]) {
    write({ [join(state, file)]: readFrozen(release, "state", file).replaceAll('"/project', `"${root}`) });
  }
  const agent = ["--", "node", "-e", "fs.writeFileSync('second.txt', fs.readFileSync(0))"];
  return {
    env,
    loop: (...flags: string[]) => cli(["loop", "suite", "--tasks", "tasks", ...flags, ...agent], { env }),
    hook() {
      const hook = cli(["gate", "suite", "--hook", "claude"], { env });
      hook.stdin.end(JSON.stringify({ hook_event_name: "Stop", session_id: "frozen" }));
      return hook;
    },
  };
}
