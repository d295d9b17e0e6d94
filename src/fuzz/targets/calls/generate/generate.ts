import type { CallArea } from "../../../../contract/fuzz.js";
import { withoutOrphans, type Case, type Setup } from "../case.js";
import { Random } from "../../../core/random.js";
import type { Turn } from "../setups/series.js";
import { PLAIN_SYSTEMS } from "../setups/survey.js";
import { ATTRIBUTES } from "./areas/attributes.js";
import { chooseEditor } from "./areas/console-input.js";
import { BOOT, setUpBoot } from "./areas/boot.js";
import { DEVICE_MOVES } from "./areas/devices.js";
import { DIRECTORIES } from "./areas/directories.js";
import { DRIVERS, setUpDrivers } from "./areas/drivers.js";
import { FCBS } from "./areas/fcbs.js";
import { FLOPPY, chooseFloppy } from "./areas/floppy.js";
import { HANDLES } from "./areas/handles.js";
import { MEMORY } from "./areas/memory.js";
import { PROCESSES } from "./areas/processes.js";
import { SEARCHING } from "./areas/searches.js";
import { SYSTEM } from "./areas/system.js";
import { LARGE_DIRECTORIES, LARGE_FILES } from "./areas/large.js";
import { MULTIPLEX } from "./areas/multiplex.js";
import { DOUBLE_BYTES, RARE, RARE_ON_FILES } from "./areas/rare.js";
import { SECTORS, chooseSectors } from "./areas/sectors.js";
import { TABLES, chooseDisk } from "./areas/tables.js";
import { addBystander, hookDos, leaveMemory } from "./surroundings.js";
import { VOLUMES, setUpVolumes } from "./areas/volumes.js";
import { audit } from "./audit.js";
import { Draft, type Moves } from "./draft.js";

interface Area {
  moves: Moves;
  /** How many cases it gets for each of the others'. */
  share: number;
  /** Whether its moves go well with those of the other areas of files. */
  usesFiles?: true;
  /** Picks the machine, before any move. `turn` counts the area's cases, so that a run of them can share a boot. */
  setUp?(draft: Draft, at: Turn): Setup | undefined;
  /** How many plain steps one of its own costs. */
  cost?: number;
}

const AREAS: Record<CallArea, Area> = {
  handles: { moves: [...HANDLES, ...LARGE_FILES], share: 3, usesFiles: true },
  directories: { moves: [...DIRECTORIES, ...LARGE_DIRECTORIES, ...DOUBLE_BYTES], share: 2, usesFiles: true },
  attributes: { moves: [...ATTRIBUTES, ...RARE_ON_FILES], share: 2, usesFiles: true },
  searches: { moves: SEARCHING, share: 1, usesFiles: true },
  fcbs: { moves: FCBS, share: 2, usesFiles: true },
  memory: { moves: MEMORY, share: 1 },
  devices: { moves: DEVICE_MOVES, share: 2, setUp: chooseEditor },
  processes: { moves: PROCESSES, share: 1 },
  system: { moves: [...SYSTEM, ...RARE], share: 2 },
  // A kernel tries a failing floppy many times over.
  floppy: { moves: FLOPPY, share: 2, setUp: chooseFloppy, cost: 3 },
  tables: { moves: TABLES, share: 2, setUp: chooseDisk, cost: 1.5 },
  multiplex: { moves: MULTIPLEX, share: 2, cost: 1.3 },
  sectors: { moves: SECTORS, share: 2, setUp: chooseSectors, cost: 3 },
  // Each boot of these three has only some of their values, so a short run needs many of their cases.
  drivers: { moves: DRIVERS, share: 3, setUp: setUpDrivers },
  boot: { moves: BOOT, share: 3, setUp: setUpBoot, cost: 2 },
  volumes: { moves: VOLUMES, share: 3, setUp: setUpVolumes, cost: 1.5 },
};

/** Before the audit. */
const STEPS = 48;
const WORK = { text: "\\WORK" };

/** The case with this index. It depends on nothing but the arguments. */
export function generateCase(
  seed: number,
  index: number,
  areas: readonly CallArea[],
  length = STEPS,
  survey = PLAIN_SYSTEMS,
): Case {
  const random = new Random(seed, index);
  const turns = [1, 2, 3].flatMap((turn) => areas.filter((name) => AREAS[name].share >= turn));
  const name = turns[index % turns.length]!;
  const { moves, usesFiles, share, cost = 1 } = AREAS[name];
  const earlier = turns.slice(0, index % turns.length).filter((other) => other === name).length;
  const turn = Math.floor(index / turns.length) * share + earlier;
  const draft = new Draft(random);
  const setup = (draft.setup = AREAS[name].setUp?.(draft, { seed, turn, survey }));
  if (random.percent(25)) leaveMemory(draft);
  if (usesFiles && random.percent(75)) for (const fn of [0x39, 0x3b]) draft.call(fn, { DX: WORK });
  if (usesFiles && random.percent(30)) addBystander(draft);
  const isHooked = random.percent(6);
  if (isHooked) hookDos(draft);
  const others = usesFiles ? AREAS[random.pick(areas.filter((other) => AREAS[other].usesFiles))].moves : moves;
  const [main, extra] = [swarm(random, moves), swarm(random, others)];
  const steps = length / (isHooked ? 2 * cost : cost);
  for (let left = steps; left > 0 && draft.steps.length < steps; left--) {
    random.weighted(random.percent(75) ? main : extra)(draft);
  }
  return { steps: withoutOrphans([...draft.steps, ...audit(draft.steps)]), ...(setup && { setup }) };
}

/** Each case favours some moves and all but drops others, which reaches states that an even mix does not. */
function swarm(random: Random, moves: Moves): Moves {
  return moves.map(([weight, move]) => [weight * random.pick([1, 4, 4, 12]), move]);
}
