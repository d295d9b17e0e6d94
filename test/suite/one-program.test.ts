import { expect, test } from "vitest";
import { com } from "../support/guests.js";
import { check, configure, enterFolder, oracle, record, write } from "./support/project.js";

/** Prints its command tail, and exits with 3. */
const TAIL = com("mov ah,40h / mov bx,1 / movzx cx,byte [80h] / mov dx,81h / int 21h / mov ax,4C03h / int 21h");
const LINES = {
  plain: ["tail one  two"],
  below: ["C:\\SUB\\DEEP.COM x"],
  fixture: ["FIXED"],
  internal: ["VER"],
  redirected: ["TAIL x > OUT.TXT"],
  two: ["CD SUB", "DEEP"],
};

/** Gives each case that fails, with its message. */
async function failuresOn(candidate: object): Promise<Record<string, string>> {
  configure({ fixtures: ["fixed"], candidate });
  const { results } = await check();
  return Object.fromEntries(results.flatMap((each) => (each.failure ? [[each.file, each.failure.message]] : [])));
}

test("a candidate with no shell is given a line that only starts one of the case's programs", async () => {
  const program = Buffer.from((await oracle.assemble({ source: TAIL })).base64, "base64");
  enterFolder({ "suite/own/tail.com": program, "suite/own/ver.com": program, "suite/own/sub/deep.com": program });
  write({ "suite/fixed/fixed.com": program });
  for (const [name, commands] of Object.entries(LINES))
    write({ [`suite/${name}.case.json`]: JSON.stringify({ overlay: "own", commands }) });
  configure({ fixtures: ["fixed"] });
  await record();
  const reason = expect.stringContaining("The case needs a shell");
  const needShell = { "internal.case.json": reason, "redirected.case.json": reason, "two.case.json": reason };
  const emulator = (code: number): object => ({
    command: `test -f "$(printf %s {program} | tr '\\\\' /)" || exit 9; test -z {args} || printf ' %s' {args}; exit ${code}`,
  });
  expect(await failuresOn({ image: "freedos", launch: "direct" })).toEqual(needShell);
  expect(await failuresOn(emulator(3))).toEqual(needShell);
  expect(Object.keys(await failuresOn(emulator(4)))).toHaveLength(Object.keys(LINES).length);
});
