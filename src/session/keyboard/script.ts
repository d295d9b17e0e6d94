import { isDiskChange, isScriptStep } from "../../contract/input.js";
import type { ScriptStep } from "../../contract/script-items.js";
import type { Checkpoint } from "../../contract/transcript.js";
import { pressKey } from "../../machine/keystrokes.js";
import type { Machine } from "../../machine/machine.js";
import { sha256 } from "../../support/hash.js";
import { viewOf } from "../results/view.js";
import { BLINK_MS, BlinkWatch, type View } from "./blink.js";
import type { SingleAction } from "./keys.js";
import { ScreenSearch } from "./screen-search.js";

/** The time between looks at the screen. It is shorter than a tick. */
const LOOK_MS = 20;
/** After `waitFor`, a checkpoint waits until the screen has been `still` for so long, but for no more than `most`. */
const SETTLE_MS = { still: 40, most: 500 };
/** The buttons stay as they are for longer than a tick, since a program may look at them only then. */
const BUTTONS_MS = 60;

/** An item that has begun and is not done. `due` is when it next needs a turn. */
type Pause = { due: number } & (
  | { kind: "hold" | "mouse" }
  | { kind: "wait"; until: number; blink: BlinkWatch }
  | { kind: "waitFor"; text: string; seen?: View }
  | { kind: "checkpoint"; name: string; text: string; view: View; stillSince: number; until: number }
);

/** The `waitFor` that a run never got past. `number` counts those of the script from 1. */
export interface UnmetWait {
  text: string;
  number: number;
  total: number;
}

export interface ScriptState {
  next: number;
  /** How many items have been done. Keys that went unread are given again, so `next` may be lower. */
  done: number;
  /** The last item, apart from changes of disk. */
  last?: SingleAction["kind"];
  /** If the last item was a `waitFor`: its text, and the screen that had it. After a `wait`: a screen that blinks. */
  met?: { text: string; view: View };
  pause?: Pause;
  checkpoints: Checkpoint[];
}

/** The items of `input`, the place among them, and the doing of those that take time or look at the screen. */
export class Script {
  state: ScriptState = { next: 0, done: 0, checkpoints: [] };
  readonly actions: SingleAction[];
  readonly #machine: Machine;
  readonly #search: ScreenSearch;

  constructor(machine: Machine, actions: SingleAction[]) {
    this.#machine = machine;
    this.actions = actions;
    this.#search = new ScreenSearch(machine.display);
  }

  get next(): SingleAction | undefined {
    return this.actions[this.state.next];
  }

  get left(): number {
    return this.actions.length - this.state.next;
  }

  /** Whether the next item is to be done at once, whether or not the guest waits. */
  get isNextDue(): boolean {
    const [kind, { last, pause }] = [this.next?.kind, this.state];
    if (kind === undefined || pause) return false;
    if (kind === "wait" || kind === "waitFor" || kind === "hold") return true;
    return last === "wait" || last === "waitFor" || last === "checkpoint" || (last === "mouse" && kind === "mouse");
  }

  get unmetWait(): UnmetWait | undefined {
    const { pause, next } = this.state;
    if (pause?.kind !== "waitFor" || pause.seen) return undefined;
    const count = (actions: SingleAction[]): number => actions.filter(({ kind }) => kind === "waitFor").length;
    return { text: pause.text, number: count(this.actions.slice(0, next + 1)), total: count(this.actions) };
  }

  /** Moves past the next item, which has been done. Gives whether the script has never been so far. */
  advance(): boolean {
    const { state } = this;
    const action = this.next!;
    if (!isDiskChange(action)) state.last = action.kind;
    if (!isDiskChange(action) && action.kind !== "waitFor") {
      const view = state.pause?.kind === "wait" && state.pause.blink.steadyView(() => viewOf(this.#machine));
      state.met = view ? { text: "", view } : undefined;
    }
    state.pause = undefined;
    const isNew = ++state.next > state.done;
    if (isNew) state.done = state.next;
    while (state.next < state.done && isScriptStep(this.next!)) state.next++;
    return isNew;
  }

  /** Goes back to a key that was not read. An item that has begun since will begin again. */
  rewind(index: number): void {
    Object.assign(this.state, { next: index, last: undefined, met: undefined, pause: undefined });
  }

  /** Begins the next item, and gives the time that it is known to take. */
  begin(action: ScriptStep): number {
    const { state } = this;
    const machine = this.#machine;
    const { now } = machine.clock;
    const pauseFor = (kind: "hold" | "mouse", ms: number): number => {
      state.pause = { kind, due: now + ms };
      return ms;
    };
    switch (action.kind) {
      case "wait": {
        const until = now + action.ms;
        const due = action.ms < BLINK_MS.watched ? until : until - BLINK_MS.watched;
        state.pause = { kind: "wait", due, until, blink: new BlinkWatch() };
        return action.ms;
      }
      case "hold":
        pressKey(machine, action.key, { isHeld: true });
        return pauseFor("hold", action.ms);
      case "mouse":
        return pauseFor("mouse", machine.chipset.moveMouse(action) + BUTTONS_MS);
      case "waitFor":
        state.pause = { kind: "waitFor", text: action.text, due: now };
        return 0;
      case "checkpoint": {
        const { met = { text: "", view: viewOf(machine) } } = state;
        const until = state.met ? now + SETTLE_MS.most : now;
        state.pause = { kind: "checkpoint", name: action.name, ...met, stillSince: now, until, due: now };
        return 0;
      }
    }
  }

  /** Looks at the screen for `waitFor`, and gives whether its text is there for the first time. */
  look(): boolean {
    const { pause } = this.state;
    if (pause?.kind !== "waitFor" || pause.seen || !this.#search.finds(pause.text)) return false;
    pause.seen = viewOf(this.#machine);
    pause.due = 0;
    return true;
  }

  /** Gives the item that has begun its turn, and gives whether it is now done. At the `isLast` turn, only a `waitFor` may not be. */
  takeTurn(isLast = false): boolean {
    const { state } = this;
    const { clock, chipset } = this.#machine;
    const pause = state.pause!;
    if (pause.kind === "wait") return isLast || this.#hasWaited(pause);
    if (pause.kind === "waitFor") {
      this.look();
      state.met = pause.seen && { text: pause.text, view: pause.seen };
      if (pause.seen) return true;
    } else if (pause.kind === "checkpoint") {
      if (this.#hasSettled(pause) || isLast) {
        state.checkpoints.push({ name: pause.name, ...pause.view });
        return true;
      }
    } else {
      const isOver = isLast || clock.hasReached(pause.due);
      if (isOver && pause.kind === "hold") chipset.keyboard.release();
      return isOver;
    }
    pause.due = clock.now + LOOK_MS;
    return false;
  }

  /** The commands have ended. Each `waitFor` and `checkpoint` that is left sees the last screen. */
  finish(): void {
    const { state } = this;
    for (let action = this.next; action; action = this.next) {
      if (action.kind === "waitFor" || action.kind === "checkpoint") {
        if (!state.pause) this.begin(action);
        if (!this.takeTurn(true)) return;
      }
      this.advance();
    }
  }

  /** It looks for a blink whatever item comes next, since a bookmark must not depend on that. */
  #hasWaited(pause: Pause & { kind: "wait" }): boolean {
    const { clock, display } = this.#machine;
    if (clock.hasReached(pause.until)) return true;
    if (!clock.hasReached(pause.due)) return false;
    if (display.isGraphical) pause.blink.look(sha256(display.memory), () => viewOf(this.#machine));
    pause.due = display.isGraphical ? Math.min(pause.until, clock.now + BLINK_MS.gap) : pause.until;
    return false;
  }

  /** A checkpoint is the last screen that had the text of the `waitFor` before it, which may have been half drawn at first. */
  #hasSettled(pause: Pause & { kind: "checkpoint" }): boolean {
    const { clock } = this.#machine;
    if (!pause.text || !this.#search.finds(pause.text)) return true;
    const view = viewOf(this.#machine);
    if (JSON.stringify(view) !== JSON.stringify(pause.view)) Object.assign(pause, { view, stillSince: clock.now });
    return clock.hasReached(Math.min(pause.stillSince + SETTLE_MS.still, pause.until));
  }
}
