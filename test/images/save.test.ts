import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { com, testOracle } from "../support/guests.js";

const home = mkdtempSync(join(tmpdir(), "dos-oracle-saved-"));
const oracle = await testOracle({ home });
afterAll(() => rmSync(home, { recursive: true, force: true }));

const HIDE = com('mov ax,4301h / mov cx,3 / mov dx,name / int 21h / ret / name: db "APP\\A.TXT",0');
const SETUP = { clock: "1994-05-06T07:08:00", commands: ["MD APP", "ECHO made>APP\\A.TXT"], source: HIDE };

test("a saved image has the run's files, with their dates and attributes, and says where it came from", async () => {
  const { provenance } = await oracle.run(SETUP, { saveImage: "installed" });
  const { output } = await oracle.run({ image: "installed", commands: ["DIR /A:HR APP", "TYPE APP\\A.TXT"] });
  expect(output).toMatch(/A +TXT +6 +05-06-(19)?94 +7:08[^]*made/);
  const first = await oracle.images.show("installed");
  expect(first.savedFrom).toEqual(provenance);
  expect(first.imageSha256).not.toBe(provenance.imageSha256);

  await expect(oracle.run(SETUP, { saveImage: "installed" })).rejects.toThrow("already");
  await oracle.run(SETUP, { saveImage: "installed", force: true });
  expect(await oracle.images.show("installed")).toEqual(first);
});

test("nothing is saved of a run that does not complete, or of a disk that no longer boots", async () => {
  expect((await oracle.run({ commands: ["PAUSE"] }, { saveImage: "none" })).outcome).toBe("waiting-for-input");
  const halts = { files: { "HALT.COM": { source: com("cli / hlt") } }, commands: ["ECHO HALT>AUTOEXEC.BAT"] };
  await expect(oracle.run(halts, { saveImage: "none" })).rejects.toThrow("does not boot to a prompt");
  expect((await oracle.images.list()).map(({ name }) => name)).not.toContain("none");
});
