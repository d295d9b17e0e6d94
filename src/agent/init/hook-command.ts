import { shellQuote } from "../../support/shell.js";
import { unwrapReleasedHook } from "../../upgrade/hook-command.js";
import { block } from "../gate/claude-hook.js";

export const PROGRAM = "dos-oracle";

const PROJECT = '"$CLAUDE_PROJECT_DIR"';
/** A new worktree has no node_modules, but the checkout that it was made from may. */
const MAIN_CHECKOUT = `"$(git -C ${PROJECT} rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/.."`;
const INSTALLED = `node_modules/.bin/${PROGRAM}`;

const NO_VERDICT = block(`The gate gave no verdict. Install or upgrade ${PROGRAM} here, as with npm install.`);

/** The start of a command that runs the project's own install, or else the one on the PATH, or else the `clone`. */
export function findProgram(clone?: string): string {
  const prefer = (path: string): string => {
    const file = `"$d"/${shellQuote(path)}`;
    return `for d in ${MAIN_CHECKOUT} ${PROJECT}; do [ -x ${file} ] && p=${file}; done`;
  };
  const fromClone = clone === undefined ? [] : [`command -v $p >/dev/null || ${prefer(clone)}`];
  return [`p=${PROGRAM}`, ...fromClone, prefer(INSTALLED), '"$p"'].join("; ");
}

export function hookCommand(start: string, suite: string): string {
  return orElseBlock(start + gateArguments(suite));
}

/** A command that runs this suite's gate, made to block when it cannot, with its own flags. Undefined for any other. */
export function upgradeHookCommand(command: string, start: string, suite: string): string | undefined {
  const gate = unwrapReleasedHook(command, start);
  const at = gate.indexOf(gateArguments(suite));
  if (at < 0) return undefined;
  // One that goes on in a way of its owner's, or of today's, is left alone.
  const rest = gate.slice(at + gateArguments(suite).length).replaceAll("2>&1", "");
  return /[|;&#\n]/.test(rest) ? command : orElseBlock(gate);
}

/** Claude Code lets the agent stop on any exit code but 2, such as the shell's 127, and sometimes on a 2 with no output. */
function orElseBlock(gate: string): string {
  const [json, text] = [NO_VERDICT.stdout, NO_VERDICT.stderr].map((line) => shellQuote(line.trimEnd()));
  const fallback = `[ "$out" ] || { out=${json}; echo ${text} >&2; }`;
  return `out=$(${gate}) || { ${fallback}; printf %s "$out"; exit 2; }; printf %s "$out"`;
}

function gateArguments(suite: string): string {
  return ` gate ${PROJECT}/${shellQuote(suite)} --hook claude`;
}
