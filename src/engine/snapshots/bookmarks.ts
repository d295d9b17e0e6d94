import { createHash } from "node:crypto";
import { isDiskChange } from "../../contract/input.js";
import type { CheckedRequest } from "../../contract/request.js";
import type { Machine } from "../../machine/machine.js";
import type { RunningSnapshot, SnapshotStore } from "../../machine/snapshot.js";
import type { SingleAction } from "../../session/keyboard/keys.js";
import type { Bookmarks, ScriptPlace } from "../../session/launch/launcher.js";
import { sha256, sha256OfJson } from "../../support/hash.js";
import { plainCopy } from "../../support/plain-copy.js";
import type { Job } from "../job/job.js";
import type { Pc } from "../pc/pc.js";
import type { BootFileWatch, BootFileWatchState } from "./boot-file-watch.js";

/** In instructions: the work that is worth a file. Steps are mostly added or changed among a script's last items. */
const WORTH = { nearEnd: 3_000_000, elsewhere: 20_000_000 };
const NEAR_END_ITEMS = 16;
const MAX_LISTED = 256;

interface Bookmark {
  machine: RunningSnapshot;
  bootFiles?: BootFileWatchState;
  /** The launcher's. */
  state: unknown;
}

/** `key` covers the items and the lines that led to the place. */
type Listed = ScriptPlace & { key: string };

export interface BookmarkStore {
  bookmarks: SnapshotStore<Bookmark>;
  /** The places that are kept for the requests that differ only in their script, the latest first. */
  lists: SnapshotStore<Listed[]>;
}

export interface BookmarkedRun {
  machine: Machine;
  job: Job;
  pc: Pc;
  /** Names the boot. */
  bootKey: string;
  bootFileWatch: BootFileWatch | undefined;
}

/** Keeps a run at places in its script, so that a script with the same start goes on from there. */
export class StoredBookmarks implements Bookmarks {
  readonly #store: BookmarkStore;
  readonly #run: BookmarkedRun;
  readonly #setting: string;
  /** Of the script's first items. It only moves forward, so a long script is hashed once. */
  #prefix = { hash: createHash("sha256"), items: 0 };
  #keptAtWork: number;

  constructor(store: BookmarkStore, run: BookmarkedRun) {
    this.#store = store;
    this.#run = run;
    this.#setting = settingOf(run);
    this.#keptAtWork = run.machine.processor.work;
  }

  restore(actions: SingleAction[]): unknown {
    const { machine, pc, bootFileWatch } = this.#run;
    const fitting = (this.#store.lists.get(this.#setting) ?? [])
      .filter(({ items }) => items <= actions.length)
      .sort((a, b) => a.items - b.items)
      .filter((place) => place.key === this.#keyOf(place, actions));
    for (const { key } of fitting.reverse()) {
      const bookmark = this.#store.bookmarks.get(key);
      if (!bookmark) continue;
      pc.bootDisk.verify();
      machine.restoreRunning(bookmark.machine, pc.description);
      if (bookmark.bootFiles) bootFileWatch?.restore(bookmark.bootFiles);
      return bookmark.state;
    }
    return undefined;
  }

  offer(place: ScriptPlace, actions: SingleAction[], save: () => unknown): void {
    const { machine, bootFileWatch } = this.#run;
    const worth = actions.length - place.items <= NEAR_END_ITEMS ? WORTH.nearEnd : WORTH.elsewhere;
    const state = machine.processor.work - this.#keptAtWork >= worth ? save() : undefined;
    if (state === undefined) return;
    this.#keptAtWork = machine.processor.work;
    const { bookmarks, lists } = this.#store;
    const key = this.#keyOf(place, actions);
    bookmarks.add(key, { machine: machine.saveRunning(), bootFiles: bootFileWatch?.save(), state: plainCopy(state) });
    const others = (lists.get(this.#setting) ?? []).filter((listed) => listed.key !== key);
    lists.add(this.#setting, [{ ...place, key }, ...others].slice(0, MAX_LISTED));
  }

  #keyOf({ items, lines }: ScriptPlace, actions: SingleAction[]): string {
    const { job, pc } = this.#run;
    if (items < this.#prefix.items) this.#prefix = { hash: createHash("sha256"), items: 0 };
    const { hash } = this.#prefix;
    for (const action of actions.slice(this.#prefix.items, items)) {
      const isInsert = isDiskChange(action) && action.kind === "insert";
      hash.update(JSON.stringify(isInsert ? { ...action, newDisk: pc.diskKey(action.disk) } : action));
    }
    this.#prefix.items = items;
    return sha256OfJson([this.#setting, hash.copy().digest("hex"), job.request.lines.slice(0, lines)]);
  }
}

/** Names all that shapes a run but its script and its lines. A key counts unless it is known not to. */
function settingOf({ job, pc, bootKey }: BookmarkedRun): string {
  const { input, commands, lines, collect, screen, screenshot, debug, symbols, ...request } = job.request;
  const { program, drives, ...others }: Partial<CheckedRequest> = request;
  const disks = (["A", "B", "D"] as const).map((label) => pc.diskKey(label));
  // A program with no line before it is started in a shorter way.
  const started = program && [program.path, sha256(program.bytes), lines.length === 1];
  return sha256(JSON.stringify([bootKey, job.files.sha256, job.clock, disks, started]) + sha256OfJson(others));
}
