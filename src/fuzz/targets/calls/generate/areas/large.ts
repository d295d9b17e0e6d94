// Files and directories of several clusters, whose seams are where a kernel's arithmetic goes wrong.
import { EMPTY, filler } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { fcbBlock } from "../fcb-blocks.js";
import { near } from "../numbers.js";

const CLUSTER_BYTES = 2048;
const SECTOR_BYTES = 512;
/** With its two dot entries, a directory's first cluster holds this many files. */
const FIRST_CLUSTER_FILES = 62;
const CROWDED = "\\CROWDED";
/** The first, those about the end of the first cluster, and one that is not there. */
const MEMBERS = ["FILEAA", "FILECI", "FILECJ", "FILECK", "FILECL", "FILEZZ"];
const FOUND = { label: "crowd", data: [filler(64)] };

export const LARGE_FILES = defineMoves([[2, interleave]]);
/** One of these costs as much as several cases. */
export const LARGE_DIRECTORIES = defineMoves([[1, (draft) => draft.random.percent(25) && crowd(draft)]]);

/** Two files that grow in turns have clusters that are not next to each other. */
export function interleave(draft: Draft): void {
  const { random } = draft;
  const [BX, other] = ["FILE7", "FILE8"].map((text) => draft.open(0x3c, { DX: { text }, CX: 0 }));
  for (const handle of [BX, other, BX, other, BX])
    draft.call(0x40, { BX: handle, CX: CLUSTER_BYTES * random.pick([1, 1, 2]) });
  if (random.percent(40)) draft.call(0x3e, { BX: other });
  for (let left = 2; left > 0; left--) {
    const DX = near(random, SECTOR_BYTES * random.between(1, 8));
    const CX = random.pick([0, near(random, SECTOR_BYTES * random.between(1, 9))]);
    draft.call(0x4200, { BX, CX: 0, DX });
    draft.call(random.pick([0x3f, 0x40]), { BX, CX });
  }
  draft.call(0x4200, { BX, CX: 0, DX: random.pick([0, 1, CLUSTER_BYTES]) });
  draft.call(0x3f, { BX, CX: 3 * CLUSTER_BYTES, DX: EMPTY });
  for (const handle of [BX, other]) draft.call(0x3e, { BX: handle });
}

/** A directory that fills its first cluster, or goes beyond it, is used, emptied and removed. */
function crowd(draft: Draft): void {
  const { random, model } = draft;
  const back = { text: model.directory || "\\" };
  const [DX, needs] = [{ text: CROWDED }, draft.name("crowded")];
  const member = (): { text: string } => ({ text: random.pick(MEMBERS) });
  const wildcard = (name: string, newName?: string) =>
    fcbBlock(draft.name("fcb"), { name, newName, about: "a wildcard" });
  draft.call(0x39, { DX });
  draft.call(0x3b, { DX }, { saves: needs, isFixed: true });
  draft.run("make_files", { CX: FIRST_CLUSTER_FILES + random.pick([0, 1, 3]) }, { needs });
  for (let left = 3; left > 0; left--) {
    random.pick([
      () => draft.call(random.pick([0x39, 0x41, 0x4300]), { DX: member() }, { needs }),
      () => draft.call(0x56, { DX: member(), DI: random.pick([member(), { text: "\\FILE9" }]) }, { needs }),
      () => draft.call(0x17, { DX: wildcard("FILEC?", "FILEX?") }, { needs }),
      () => {
        draft.call(0x4e, { DX: { text: "FILE?J*.*" }, CX: 0x10 }, { needs, dta: FOUND, saves: "crowd_search" });
        for (let more = 3; more > 0; more--) draft.call(0x4f, {}, { dta: FOUND, needs: "crowd_search" });
      },
    ])();
  }
  draft.call(0x13, { DX: wildcard(random.pick(["FILE??", "FILE??", "FILEA?"])) }, { needs });
  draft.call(0x3b, { DX: back });
  draft.call(0x3a, { DX });
}
