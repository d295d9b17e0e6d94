/**
 * Takes the floppy images of a task to a worker. Calls bring the same image again and again, and to copy it each time
 * would cost as much as the call. So it lies in shared memory, from which each worker reads it once.
 */
import type { Drive } from "../contract/drives.js";
import { Recent } from "../support/recent.js";
import type { Task } from "./task.js";

const CHARACTERS = { min: 64 * 1024, max: 4 * 1024 * 1024, kept: 16 * 1024 * 1024 };

interface SharedImage {
  id: string;
  base64: SharedArrayBuffer;
}

export type SharedImages = [drive: string, image: SharedImage][];

const sent = new Recent<SharedImage>(CHARACTERS.kept);
const received = new Recent<string>(CHARACTERS.kept);
let lastId = 0;

/** Gives the task without the images that are shared. */
export function shareImages(task: Task): { task: Task; images: SharedImages } {
  const images: SharedImages = [];
  for (const [name, drive] of Object.entries(("run" in task && task.run.drives) || {})) {
    const text = drive?.base64 ?? "";
    if (text.length < CHARACTERS.min || text.length > CHARACTERS.max) continue;
    images.push([name, sent.get(text) ?? sent.add(text, share(text), text.length)]);
  }
  return { task: images.reduce((each, [name]) => withImage(each, name, ""), task), images };
}

export function restoreImages(task: Task, images: SharedImages): Task {
  return images.reduce((each, [name, { id, base64 }]) => {
    const text = received.get(id) ?? received.add(id, Buffer.from(base64).toString("latin1"), base64.byteLength);
    return withImage(each, name, text);
  }, task);
}

function share(text: string): SharedImage {
  const base64 = new SharedArrayBuffer(text.length);
  Buffer.from(base64).write(text, "latin1");
  return { id: String(++lastId), base64 };
}

function withImage(task: Task, name: string, base64: string): Task {
  if (!("run" in task)) return task;
  const drive: Drive = { ...task.run.drives?.[name], base64 };
  return { ...task, run: { ...task.run, drives: { ...task.run.drives, [name]: drive } } };
}
