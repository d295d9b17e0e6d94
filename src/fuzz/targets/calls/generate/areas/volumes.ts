import { FLOPPY_SIZES } from "../../../../../contract/drives.js";
import { Random } from "../../../../core/random.js";
import type { Setup, Variable } from "../../case.js";
import { OLD, damagedFloppy, hardDisk, soundFloppy } from "../../setups/disks.js";
import { UTILITY_FILE, utilityLine } from "../../setups/kit.js";
import { Series, type Turn } from "../../setups/series.js";
import { defineMoves, type Draft, type Moves } from "../draft.js";
import { fcbBlock } from "../fcb-blocks.js";
import { ATTRIBUTES } from "./attributes.js";
import { DIRECTORIES } from "./directories.js";
import { askFreeSpace, driveOf, fillUp, moveOnDisk, pathOn, type Volume } from "./disk-moves.js";
import { FCBS } from "./fcbs.js";
import { HANDLES } from "./handles.js";
import { SEARCHING } from "./searches.js";

/** Each case is on a drive, or under SUBST, JOIN or SHARE. The first of each boot is on its hard disk. */
const TOPICS = "DBADSBDJBDAH";
const CASES_PER_BOOT = 3;
const FILE_MOVES = [HANDLES, HANDLES, DIRECTORIES, ATTRIBUTES, SEARCHING, FCBS];
const SUBSTITUTED = { letter: "E", path: "SUB" };
/** Where A: is joined. */
const JOINED = "JOINED";
const SHARING_MODES = [0x00, 0x00, 0x10, 0x20, 0x30, 0x40];
const C_CLUSTER_BYTES = 2048;

/** What this case is about. */
const plan = (): { move: (draft: Draft) => void } => ({ move: () => {} });

export const VOLUMES = defineMoves([[1, (draft) => draft.notes(plan).move(draft)]]);

/** One boot has a sound floppy, a damaged one and a hard disk. Each case works on one, or under a utility. */
export function setUpVolumes(draft: Draft, at: Turn): Setup {
  const { hasShell, hasShare, isDos4 } = at.survey;
  const series = new Series("volumes", at, CASES_PER_BOOT);
  const [A, D, sizeOfB] = [soundFloppy(series), hardDisk(series, isDos4), series.pick(FLOPPY_SIZES)];
  const onA = { letter: "A", clusterBytes: A.clusterBytes, freeClusters: A.drive.layout?.freeClusters };
  const onD = { letter: "D", clusterBytes: D.clusterBytes, freeClusters: D.drive.layout?.freeClusters };
  const drives = { A: A.drive, B: { size: sizeOfB }, D: D.drive };
  const withUtility = (line: string, directory?: string): Setup => ({
    drives,
    files: {
      ...UTILITY_FILE,
      ...(directory && { [`${directory}/${OLD.file}`]: "old", [`${directory}/${OLD.directory}/`]: "" }),
    },
    commands: [utilityLine(line)],
  });
  const notes = draft.notes(plan);
  const topic = TOPICS[at.turn % TOPICS.length];
  if (topic === "D") notes.move = workOn(draft, onD, !D.isSlow);
  else if (topic === "S" && hasShell) {
    notes.move = workOn(
      draft,
      { letter: SUBSTITUTED.letter, clusterBytes: C_CLUSTER_BYTES, isOnC: true },
      true,
      substitutionMove,
    );
    return withUtility(`SUBST ${SUBSTITUTED.letter}: C:\\${SUBSTITUTED.path}`, SUBSTITUTED.path);
  } else if (topic === "J" && hasShell) {
    if (draft.random.percent(60)) draft.call(0x3b, { DX: { text: `\\${JOINED}` } });
    notes.move = either(draft, joinMove);
    return { ...withUtility(`JOIN A: C:\\${JOINED}`), files: { ...UTILITY_FILE, [`${JOINED}/`]: "" } };
  } else if (topic === "H" && hasShare) {
    notes.move = either(draft, shareMove);
    return withUtility(series.pick(["SHARE", "SHARE", "SHARE /L:20"]));
  } else if (topic === "B") {
    // A floppy's contents cost no boot. It is never the current drive, which the shell would ask about at the end.
    const B = damagedFloppy(sizeOfB, new Random(at.seed, at.turn, "damage"));
    notes.move = (each) => moveOnDisk(each, { letter: "B", clusterBytes: B.clusterBytes });
    return { drives: { ...drives, B: B.drive } };
  } else notes.move = workOn(draft, onA, true);
  return { drives };
}

/** Half the time, the drive is made the current one, and the moves of the areas of files are made there too. */
function workOn(draft: Draft, volume: Volume, mayEnter: boolean, own?: (draft: Draft) => void): (draft: Draft) => void {
  const onDisk = (each: Draft): void => (own && each.random.percent(50) ? own(each) : moveOnDisk(each, volume));
  askFreeSpace(draft, volume);
  if (draft.random.percent(70)) fillUp(draft, volume);
  if (!mayEnter || draft.random.percent(50)) return onDisk;
  draft.call(0x0e, { DL: driveOf(volume) - 1 }, { isFixed: true });
  if (draft.random.percent(60)) for (const fn of [0x39, 0x3b]) draft.call(fn, { DX: { text: "\\WORK" } });
  return either(draft, onDisk);
}

function either(draft: Draft, own: (draft: Draft) => void): (draft: Draft) => void {
  const moves: Moves = draft.random.pick(FILE_MOVES);
  return (each) => (each.random.percent(45) ? own : each.random.weighted(moves))(each);
}

/** One directory by its two names. */
function substitutionMove(draft: Draft): void {
  const { random } = draft;
  const name = (): string => random.pick(["", "", OLD.file, OLD.directory, "NEW", "..", "..\\NEW", "NUL"]);
  const path = () =>
    random.percent(60)
      ? pathOn(SUBSTITUTED, name())
      : { text: `C:\\${SUBSTITUTED.path}\\${name()}`.replace(/\\$/, "") };
  useNames(draft, path, driveOf(SUBSTITUTED));
}

function joinMove(draft: Draft): void {
  const { random } = draft;
  const names = ["", "", `\\${OLD.file}`, `\\${OLD.directory}`, "\\NEW", "\\..", "X", "\\NUL"];
  const path = () =>
    random.percent(85)
      ? { text: `C:\\${JOINED}${random.pick(names)}`, about: "a path into a joined drive" }
      : pathOn({ letter: "A" }, OLD.file);
  useNames(draft, path, random.pick([0, 1, 1]));
}

function useNames(draft: Draft, path: () => { text: string }, drive: number): void {
  const { random } = draft;
  random.pick([
    () => draft.call(0x60, { SI: path() }),
    () => draft.call(random.pick([0x39, 0x3a, 0x41, 0x4300]), { DX: path() }),
    () => [draft.call(0x3b, { DX: path() }), draft.call(0x47, { DL: random.pick([0, 3, drive]) })],
    () => draft.call(0x56, { DX: path(), DI: random.percent(70) ? path() : { text: "C:\\FILE9" } }),
    () => draft.call(0x4e, { DX: path(), CX: 0x16 }, { dta: 0x80 }),
    () => draft.call(random.pick([0x4408, 0x4409]), { BL: drive }),
    () => draft.call(random.pick([0x1c, 0x32, 0x47, drive === 1 ? 0x36 : 0x47]), { DL: drive }),
    () => {
      const BX = draft.open(random.pick([0x3c, 0x3d]), { DX: path(), AL: 0, CX: 0 });
      for (const fn of [0x4400, 0x3e]) draft.call(fn, { BX });
    },
  ])();
}

/** Opens a file twice, and has the two handles get in each other's way. */
export function shareMove(draft: Draft): void {
  const { random } = draft;
  const DX = draft.someFile();
  const open = (): Variable => draft.open(0x3d, { DX, AL: random.pick(SHARING_MODES) | random.below(3) });
  const handles = random.percent(50) ? [open(), open()] : [0, 1].map(() => draft.open(0x3d, { DX, AL: 0x42 }));
  const region = () => ({
    CX: 0,
    DX: random.pick([0, 2, 3, 4, 0xfffe]),
    SI: random.pick([0, 0, 0, 1, 0xffff]),
    DI: random.pick([0, 1, 2, 4, 0xffff]),
  });
  const locked = region();
  for (let left = 4; left > 0; left--) {
    const BX = random.pick(handles);
    random.pick([
      () => draft.call(0x5c, { BX, AL: 0, ...locked }),
      () => draft.call(0x5c, { BX, AL: random.below(2), ...(random.percent(50) ? locked : region()) }),
      () => [
        draft.call(0x4200, { BX, CX: 0, DX: random.below(6) }),
        draft.call(random.pick([0x3f, 0x40]), { BX, CX: random.pick([0, 1, 2, 12]) }),
      ],
      () => draft.call(0x4202, { BX, CX: 0, DX: 0 }),
      () => draft.call(random.pick([0x41, 0x4301]), { DX, CX: 0 }),
      () => draft.call(0x56, { DX, DI: { text: "FILE9" } }),
      () => draft.call(0x3e, { BX: draft.open(0x3c, { DX, CX: 0 }) }),
      () =>
        draft.call(0x0f, { DX: fcbBlock(draft.name("fcb"), { name: DX.text.replace(/.*[\\/:]/, "").toUpperCase() }) }),
    ])();
  }
  for (const BX of handles) draft.call(0x3e, { BX });
}
