import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../src/support/paths.js";

/** A check in emulator/ that the common cases never need, and the test that must fail without it. */
interface Guard {
  name: string;
  file: string;
  find: string;
  replacement: string;
  test: string;
}

const [PAGING, CHANGED] = ["in virtual 8086 mode with paging", "runs as changed"];
// prettier-ignore
const GUARDS: Guard[] = [
  { name: "CLI's privilege check", file: "interpreter/instructions.ts", find: 'jumpIf(load(8, "@CPL"), "$uncommon")', replacement: '""', test: PAGING },
  { name: "TLB.noUser", file: "interpreter/interpreter.ts", find: "TLB.noUser", replacement: "0", test: PAGING },
  { name: "TLB.hasCode", file: "interpreter/operands.ts", find: "TLB.hasCode", replacement: "0", test: CHANGED },
  { name: "TLB.hasCode for the x87", file: "checks/execute.ts", find: "TLB.hasCode", replacement: "0", test: CHANGED },
  { name: "the restart of a long REP", file: "repeat.ts", find: "when(goesOn, ", replacement: "when(0, ", test: "each round of a REP" },
  { name: "the decoder cache's mask", file: "decoder/cache.ts", find: "(i64.const -1)", replacement: "(i64.const 0)", test: "decoded before" },
];
const COPIED = ["emulator", "src", "scripts", "test", "bench", "dist", "package.json", "vitest.config.ts"];

// In a copy of the checkout, so that no source is ever left changed.
const cwd = mkdtempSync(join(tmpdir(), "dos-oracle-guards-"));
try {
  for (const name of readdirSync(packagePath())) {
    if (COPIED.includes(name)) cpSync(packagePath(name), join(cwd, name), { recursive: true });
    else symlinkSync(packagePath(name), join(cwd, name));
  }
  for (const guard of GUARDS) {
    const failed = await failuresWithout(guard);
    console.log(
      failed.length > 0 ? `Without ${guard.name}, this fails: ${failed[0]}` : `NO TEST FAILS without ${guard.name}.`,
    );
    if (failed.length === 0) process.exitCode = 1;
  }
} finally {
  rmSync(cwd, { recursive: true, force: true });
}

async function failuresWithout({ name, file, find, replacement, test }: Guard): Promise<string[]> {
  const path = join(cwd, "emulator", file);
  const source = readFileSync(path, "utf8");
  if (source.split(find).length !== 2) throw new Error(`emulator/${file} does not have ${name} just once.`);
  writeFileSync(
    path,
    source.replace(find, () => replacement),
  );
  const run = execa({ cwd, preferLocal: true });
  await run("tsx", ["--eval", 'import("./emulator/build.ts").then(({ buildEmulator }) => buildEmulator())']);
  writeFileSync(path, source);
  const { stdout } = await run("vitest", ["run", "test/machine/engines.test.ts", "-t", test, "--reporter=json"], {
    reject: false,
  });
  const { testResults } = JSON.parse(stdout) as {
    testResults: { assertionResults: { title: string; status: string }[] }[];
  };
  return testResults.flatMap((result) =>
    result.assertionResults.filter(({ status }) => status === "failed").map(({ title }) => title),
  );
}
