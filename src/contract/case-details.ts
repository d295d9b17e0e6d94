import type { Checkpoint } from "./transcript.js";

/** The most characters of each text, and the most screens, that are kept of one case. */
export const DETAIL_LIMITS = { text: 32 * 1024, screens: 12 } as const;

/** What the report page shows of a case, beside its verdict. All text is printable. */
export interface CaseDetails {
  /** The first line of the comment that opens its source, or else its commands. */
  question?: string;
  /** A case that is a binary, or commands alone, has none. */
  source?: string;
  /** Its request keys, masks and requirement, as JSON. */
  options?: string;
  /** Those of INT 21h that it calls on the reference, as in "3Dh". */
  functions?: string[];
  /** As in a recording, after the masks. The candidate's is absent if it gave none. */
  answers?: { reference: string; candidate?: string };
  /** Of a case that differs on purpose: how it does, and the title of the function that is to blame. */
  purpose?: { diff?: string; firstCall?: string };
  postMortem?: string;
  screens?: ScreenPair[];
}

export interface ScreenPair {
  name: string;
  reference?: ShownScreen;
  candidate?: ShownScreen;
  /** The cells that both are divided into: characters, or squares of 8 pixels in a graphics mode. */
  columns: number;
  rows: number;
  /** The runs of cells that differ. */
  marks: [row: number, column: number, length: number][];
}

export interface ShownScreen {
  /** None in a graphics mode. */
  lines: string[];
  colors?: Checkpoint["colors"];
  /** In base64. Without it, the screen is drawn from its lines and colours. */
  png?: string;
}
