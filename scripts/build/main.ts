import { rmSync } from "node:fs";
import { execa } from "execa";
import { messageOf } from "../../src/contract/errors.js";
import { buildFreedos } from "../../src/images/freedos.js";
import { packagePath } from "../../src/support/paths.js";
import { buildNasm } from "../../wasm/build.js";
import { stagePinnedFiles } from "./stage.js";

try {
  console.error("Building dos-oracle");
  await stagePinnedFiles();
  await buildFreedos();
  await buildNasm();
  rmSync(packagePath("dist"), { recursive: true, force: true });
  await Promise.all([
    execa("tsc", ["--project", "scripts/build/tsconfig.types.json"], { preferLocal: true, stdio: "inherit" }),
    import("../bundle.js"),
  ]);
} catch (error) {
  console.error(`The build failed: ${messageOf(error)}`);
  process.exitCode = 1;
}
