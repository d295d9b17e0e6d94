import { execa } from "execa";
import { expect, test } from "vitest";
import { examineNode } from "../../src/cli/examine.js";
import { CLI } from "../support/cli.js";
import { scratchFolder } from "../support/scratch.js";

test("Node before 20.5, on which execa does not load, is too old", () => {
  const statuses = ["18.20.4", "20.2.0", "20.4.9", "20.5.0", "20.10.0", "22.0.0"].map(
    (node) => examineNode(node).status,
  );
  expect(statuses).toEqual(["broken", "broken", "broken", "ok", "ok", "ok"]);
  expect(examineNode("20.2.0").detail).toBe("20.2.0 is too old. Install 20.5.0 or later.");
});

// Only Linux enforces the limit.
test.each([["run", "VER"], ["build", "p.asm", "-o", "p.com"], ["doctor"], ["serve", "--port", "0"]])(
  "under ulimit -v, %s names the limit",
  async (...args) => {
    const limited = ["-c", 'ulimit -v 4000000; exec "$@"', "sh", process.execPath, CLI, ...args];
    const { all, failed } = await execa("sh", limited, {
      cwd: scratchFolder({ "p.asm": "ret" }),
      // A source that is in the shared cache would need no assembler.
      env: { DOS_ORACLE_HOME: scratchFolder() },
      all: true,
      reject: false,
    });
    expect(all).toContain("This process's address space is limited (ulimit -v 4000000)");
    expect(failed).toBe(true);
  },
);
