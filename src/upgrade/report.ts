import { shellQuote } from "../support/shell.js";
import { counted } from "../support/text.js";

/** Its files are relative to the suite's folder. */
export interface UpgradeReport {
  format: 1;
  suite: string;
  /** Whether no case has a problem. */
  ok: boolean;
  /** The recordings that were rewritten. Their answers stay as they were. */
  recordings: string[];
  /** The other files that were written, so that their cases ask what they asked before. */
  edits: { file: string; message: string }[];
  /** What `check` will fail, with the next step. */
  problems: { file: string; message: string }[];
}

export function formatUpgrade({ suite, recordings, edits, problems }: UpgradeReport): string {
  const count = counted(recordings.length, "recording");
  return [
    ...edits.map(({ file, message }) => `${file}: ${message}`),
    ...problems.map(({ file, message }) => `PROBLEM ${file}\n  ${message}`),
    recordings.length + edits.length === 0
      ? "There is nothing to upgrade."
      : `Upgraded ${count}. Next: dos-oracle check ${shellQuote(suite)}, and commit.\n` +
        "Then give a gate or a stopped loop --base HEAD, and start a new session of Claude Code.",
  ].join("\n");
}
