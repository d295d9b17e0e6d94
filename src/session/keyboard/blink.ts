import type { Checkpoint } from "../../contract/transcript.js";

export type View = Omit<Checkpoint, "name">;

/** The end of a `wait` is watched for so long, with looks so far apart. Windows' caret changes every 530 ms. */
export const BLINK_MS = { watched: 2000, gap: 100 };
/** A blink goes there and back. */
const LEAST_PHASES = 3;
/** With more states of video memory than this, the screen is moving, and no more pictures are taken. */
const MOST_VIEWS = 6;

/** Tells a screen that goes back and forth between two pictures, so that a checkpoint need not depend on the phase. */
export class BlinkWatch {
  /** By the hash of video memory, since a picture is costly. */
  readonly #views = new Map<string, View>();
  /** The pictures that lasted for two looks or more, in turn. Any other may have been half drawn. */
  readonly #phases: View[] = [];
  #last: View | undefined;

  look(memoryHash: string, takeView: () => View): void {
    if (this.#views.size > MOST_VIEWS) return;
    const view = this.#views.get(memoryHash) ?? takeView();
    this.#views.set(memoryHash, view);
    const isSteady = pictureOf(view) === pictureOf(this.#last);
    if (isSteady && pictureOf(view) !== pictureOf(this.#phases.at(-1))) this.#phases.push(view);
    this.#last = view;
  }

  /** If the screen has been blinking, and still is, this is the same one of its two pictures at any phase. */
  steadyView(takeView: () => View): View | undefined {
    if (this.#views.size > MOST_VIEWS || this.#phases.length < LEAST_PHASES) return undefined;
    const now = takeView();
    const [first, ...others] = [...new Set([...this.#phases, now].map(pictureOf))].sort();
    return others.length === 1 ? { ...now, screenshot: { base64: first! } } : undefined;
  }
}

function pictureOf(view: View | undefined): string {
  return view?.screenshot?.base64 ?? "";
}
