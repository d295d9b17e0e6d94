import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { prepareCommand } from "../../src/suite/candidates/host-command-line.js";
import { scratchFolder } from "../support/scratch.js";

const ARGS = `it's  $HOME; "a|b" * \\ \`echo x\` $(echo y) ) {program}`;

function run(shell: string, command: string, args = ARGS): string {
  const suite = scratchFolder({ "my tools/x": "", "note.txt": "a note" });
  const { line, variables } = prepareCommand(command, suite)({ program: "A$B.COM", args });
  return execFileSync(shell, ["-c", line], { env: { ...process.env, ...variables }, encoding: "utf8" });
}

test.each([
  "printf %s {args}",
  'printf %s "{args}"',
  "printf %s '{args}'",
  'printf %s "$(printf %s {args})"',
  `printf %s "$(printf %s '{args}')"`,
  'printf %s "$(printf %s "$(printf %s "{args}")")"',
  'printf %s "`printf %s {args}`"',
  'text=`printf %s "{args}"`; printf %s "$text"',
  "cat <<END | tr -d '\\n'\n{args}\nEND",
  ": <<END\nit's\nEND\nprintf %s {args}",
  "# it's\nprintf %s {args}",
  ": it\\'s 'a\\'; printf %s {args}",
  'printf %s "${UNSET:-{args}}"',
  "sh -c 'printf %s {args}'",
  `sh -ec 'printf %s "{args}"'`,
  'sh -c "printf %s {args}"',
  `sh -c "printf %s '{args}'"`,
  "eval 'printf %s {args}'",
  'eval "printf %s {args}"',
  "eval printf %s {args}",
  "sh <<'END'\nprintf %s {args}\nEND",
  "sh <<END\nprintf %s {args}\nEND",
  `sh -c 'printf %s "$1"' sh {args}`,
])("args stay text in: %s", (command) => {
  for (const shell of ["sh", "bash"]) expect(run(shell, command)).toBe(ARGS);
});

test("empty args are no word", () => {
  expect(run("sh", "printf [%s] {program} {args} '{program} {args}'", "")).toBe("[A$B.COM][A$B.COM ]");
});

test("a word that is a path is taken from the suite's folder, if it is there and not in quotes", () => {
  expect(run("sh", "cat ./note.txt {suite}/note.txt; echo ' ./note.txt ' \" ./note.txt \" ./none")).toBe(
    "a notea note ./note.txt   ./note.txt  ./none\n",
  );
});

test("Windows' shell gets each value in quotes, or none that it would read as a command", () => {
  const fill = prepareCommand('run {program} "{program}" {args}', "C:\\none", true);
  expect(fill({ program: "A&B.COM", args: "" }).line).toBe('run "A&B.COM" "A&B.COM" ');
  expect(() => fill({ program: "A.COM", args: ARGS })).toThrow("cannot be given");
});
