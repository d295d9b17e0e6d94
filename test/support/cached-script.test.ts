import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { QUICK_ENTRIES } from "../../src/run-quick.js";
import { packagePath } from "../../src/support/paths.js";

test.each([
  ...Object.keys(QUICK_ENTRIES).map((name) => ["quick", `${name}.cjs`, "require,thisFile"]),
  ["emulator", "v86.txt", "host,performance,Date,crypto,console,AbortController,ImageData,module,window,require"],
])("V8 takes the code cache that the build has made of dist/%s %s", async (folder, name, parameters) => {
  const dist = packagePath("dist", folder);
  const caches = readdirSync(dist).filter((file) => file.startsWith(name) && file.endsWith(".cache"));
  const input = `(function (${parameters}) {${readFileSync(join(dist, name), "latin1")}\n})`;
  const script = `new vm.Script(fs.readFileSync(0, "utf8"), { cachedData: fs.readFileSync(process.argv[1]) }).cachedDataRejected`;
  const { stdout } = await execa(process.execPath, ["-p", script, join(dist, caches[0]!)], { input });
  expect([caches.length, stdout]).toEqual([1, "false"]);
});
