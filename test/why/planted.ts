import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Oracle } from "../../src/contract/oracle.js";
import { packagePath } from "../../src/support/paths.js";

export interface Sides {
  reference: string;
  /** As `development/rename-fails`. */
  bug?: string;
  fixtures?: string;
}

/** Writes a suite with the one case `work`. Its candidate is FreeDOS, with a driver that plants the bug. */
export async function plantSuite(
  oracle: Oracle,
  folder: string,
  { reference, bug, fixtures }: Sides,
  lines: string[],
  options: object = {},
): Promise<void> {
  const read = (...path: string[]): string => readFileSync(packagePath("test", ...path), "utf8");
  const source = bug ? read("why", "bugs", `${bug}.asm`) : read("fuzz", "bugs", "nothing.asm");
  const includes = { "hook.inc": read("fuzz", "bugs", "hook.inc"), "shell.inc": read("why", "bugs", "shell.inc") };
  const { base64 } = await oracle.assemble({ source, includes });
  const candidate = { image: "freedos", bootFiles: { "BUG.SYS": "BUG.SYS", "CONFIG.SYS": "CONFIG.SYS" } };
  const files = {
    "BUG.SYS": Buffer.from(base64, "base64"),
    "CONFIG.SYS": "SWITCHES=/F /N\r\nFILES=20\r\nDEVICE=BUG.SYS\r\n",
    "oracle.json": JSON.stringify({
      format: 1,
      reference,
      candidate,
      fixtures: fixtures && [relative(folder, fixtures)],
    }),
    "work.bat": ["@ECHO OFF", ...lines, ""].join("\r\n"),
    "work.case.json": JSON.stringify(options),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}
