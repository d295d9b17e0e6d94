import * as z from "zod";
import type { FileHashes } from "../gate/work-tree-files.js";

export const doneTaskSchema = z.object({
  key: z.string(),
  /** The files that show its work, each with the hash that it had before the task, or null if it was not there. */
  before: z.record(z.string(), z.string().nullable()).optional(),
});

export type DoneTask = z.infer<typeof doneTaskSchema>;

/** The files that a task changed, or else those that it added: a reset leaves new files lying. */
export function findWork(start: FileHashes, end: FileHashes): DoneTask["before"] {
  const changed = Object.entries(start).filter(([path, hash]) => end[path] !== hash);
  const added = Object.keys(end).flatMap((path) => (path in start ? [] : [[path, null] as const]));
  return Object.fromEntries<string | null>(changed.length > 0 ? changed : added);
}

/** The keys of the tasks whose files are all as they were before the task, or before an earlier one that is undone too. */
export function findUndone(done: DoneTask[], now: FileHashes): string[] {
  const undone: DoneTask[] = [];
  for (const task of done) {
    const paths = Object.keys(task.before ?? {});
    const isBack = (path: string): boolean =>
      [task, ...undone].some(({ before }) => before?.[path] === (now[path] ?? null));
    if (paths.length > 0 && paths.every(isBack)) undone.push(task);
  }
  return undone.map(({ key }) => key);
}
