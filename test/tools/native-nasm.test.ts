import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { createAssembler } from "../../src/assembler/index.js";
import { sourceFromFile } from "../../src/host/question.js";
import { packagePath } from "../../src/support/paths.js";
import { scratchFolder } from "../support/scratch.js";

test("a plain NASM needs only -I for the kit, and gives the same bytes for every probe of the catalogue", async () => {
  const [assembler, output] = [createAssembler(), join(scratchFolder(), "PROBE.COM")];
  const names = readdirSync(packagePath("probes"), { recursive: true, encoding: "utf8" });
  const probes = names.filter((name) => name.endsWith(".asm")).map((name) => packagePath("probes", name));
  expect(probes.length).toBeGreaterThanOrEqual(30);
  for (const probe of probes) {
    const flags = ["-f", "bin", "-I", `${packagePath("probes")}/`, "-o", output];
    const { stderr } = await execa("nasm", [...flags, probe], { cwd: dirname(probe) });
    const { source, includes } = sourceFromFile(probe);
    const { bytes } = await assembler.assemble(source, includes);
    expect([probe, stderr, readFileSync(output)]).toEqual([probe, "", Buffer.from(bytes)]);
  }
});
