import { cpSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { sourceFromFile } from "../../src/host/question.js";
import { checkSuite, loadSuite } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { serve } from "../http/serving.js";
import { cli, edit, enterFolder, oracle, write } from "./support/project.js";

interface Fault {
  edits: Record<string, [from: string | RegExp, to: string]>;
  /** The case that shows it. */
  filter: string;
  cause: string;
  diff: RegExp;
}

/** Each is an edit of the tutorial's kernel, after which every case still prints what it should. */
const FAULTS: Record<string, Fault> = {
  "destroys another file as it deletes one": {
    edits: { "write.inc": ["mov     byte [bx + entry.name], DELETED", "$&\nmov byte [root], DELETED"] },
    filter: "delete",
    cause: "after 41h delete",
    diff: /-left as it was\n\+removed\n\+ {2}in 41h delete.*"NOTE.TXT"/,
  },
  "skips the second FAT": {
    edits: { "write.inc": [/cmp +ax, \[root_start\]\n +jb +\.copy/, "mov ax, [root_start]"] },
    filter: "files/write",
    cause: "equal copies of the FAT after 40h write",
    diff: /\+The copies of the FAT of the boot disk differ, at cluster \d+.*\n\+ {2}in 40h write.* = count=14 on NOTE.TXT/,
  },
  "never writes the FAT": {
    edits: { "write.inc": [/mov +ax, \[bpb.reserved\]\n\.copy:[^]*?jb +\.copy/, "mov ax, [root_start]"] },
    filter: "files/write",
    cause: "whole chains of clusters after 40h write",
    diff: /\+\\BIG.DAT leads from its directory entry to cluster \d+, which is marked free\.\n\+ {2}in 40h write.* on BIG.DAT/,
  },
  "overwrites two vectors": {
    edits: {
      "version.inc": ["get_version:", "$&\npush 0\npop es\nmov word [es:20h * 4], 1234h\nmov word [es:24h * 4], 1234h"],
    },
    filter: "version",
    cause: "the vectors left alone after 30h",
    diff: /\+Vector 20h changed from .* to ....:1234, [^]*\+Vector 24h changed .*\n\+ {2}in 30h/,
  },
  "prints through an INT 29h that shows nothing": {
    edits: {
      "console.inc": [/mov +ah, TELETYPE[^]*?int +10h/, "int 29h"],
      "dispatch.inc": [
        /(mov +\[es:INT21_VECTOR \+ 2\], cs\n) +ret/,
        "$1mov word [es:29h * 4], .none\nmov [es:29h * 4 + 2], cs\nret\n.none: iret",
      ],
    },
    filter: "print",
    cause: "output that is really shown",
    diff: /@@ output that was never shown, or was erased @@\n\+\w/,
  },
};

async function enterFaulty(edits: Fault["edits"]): Promise<void> {
  cpSync(packagePath("examples", "kernel"), enterFolder(), { recursive: true });
  for (const [file, [from, to]] of Object.entries(edits)) edit(`src/${file}`, from, to);
  const { base64 } = await oracle.assemble(sourceFromFile("src/step5.asm"));
  write({ "kernel.sys": Buffer.from(base64, "base64") });
  edit("oracle/oracle.json", /"build": \[.*\]/, '"build": []');
}

test.each(Object.entries(FAULTS))("the tutorial fails a kernel that %s", async (_, { edits, filter, ...expected }) => {
  await enterFaulty(edits);
  const { results } = await checkSuite(oracle, loadSuite("oracle"), { filter });
  expect(results[0]?.failure?.cause).toContain(expected.cause);
  expect(results[0]?.failure?.diff).toMatch(expected.diff);
});

test("a server names the damage too, and so does a diff with the suite", async () => {
  await enterFaulty(FAULTS["skips the second FAT"]!.edits);
  const server = await serve();
  onTestFinished(server.close);
  const checked = await cli(["check", "oracle", "--filter", "files/write", "--server", server.url]);
  const diffed = await cli(["diff", "--suite", "oracle", "oracle/files/write.asm"]);
  for (const { exitCode, stdout } of [checked, diffed]) {
    expect(stdout).toMatch(/The copies of the FAT of the boot disk differ.*\n.* in 40h write/);
    expect(exitCode).toBe(1);
  }
});
