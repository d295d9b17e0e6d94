/** The pictures of a case's checkpoints, which lie beside its recording. That has their hashes. */
import { readFileSync, rmSync } from "node:fs";
import type { Transcript } from "../contract/transcript.js";
import { picturePath } from "../host/picture-path.js";
import { writeFileAtomic } from "../support/atomic.js";
import { attempt } from "../support/attempt.js";
import { picturesOfText } from "./answer-text.js";
import { readRecording } from "./recording.js";

/** The paths at which a picture of the transcript is missing, or is another. */
export function findWrongPictures(recording: string, transcript: Transcript): string[] {
  return picturesOf(recording, transcript)
    .filter(({ path, png }) => !attempt(() => readFileSync(path).equals(png)))
    .map(({ path }) => path);
}

/** Call it before the recording is replaced, since it removes the pictures that only the old one has. */
export function writePictures(recording: string, transcript: Transcript): void {
  const old = picturesOfText(attempt(() => readRecording(recording))?.answer ?? "");
  for (const name of old) rmSync(picturePath(recording, name), { force: true });
  for (const { path, png } of picturesOf(recording, transcript)) writeFileAtomic(path, png);
}

function picturesOf(recording: string, { checkpoints = [] }: Transcript): { path: string; png: Buffer }[] {
  return checkpoints.flatMap(({ name, screenshot }) =>
    screenshot ? { path: picturePath(recording, name), png: Buffer.from(screenshot.base64, "base64") } : [],
  );
}
