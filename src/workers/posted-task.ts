import type { AssembleRequest, Request } from "../contract/request.js";
import { pack, unpack, type Packed } from "./slices.js";
import { restoreImages, shareImages, type SharedImages } from "./shared-images.js";
import type { Task } from "./task.js";

/** A task on its way to a worker. Its request is apart, so that a large one can be copied in slices. */
export interface PostedTask {
  task: Task;
  request: Packed<Request | AssembleRequest>;
  images: SharedImages;
}

export async function packTask(whole: Task): Promise<PostedTask> {
  const { task, images } = shareImages(whole);
  return { task: withRequest(task, {}), request: await pack("run" in task ? task.run : task.assemble), images };
}

export async function unpackTask({ task, request, images }: PostedTask): Promise<Task> {
  return restoreImages(withRequest(task, await unpack(request)), images);
}

function withRequest(task: Task, request: Request | AssembleRequest): Task {
  return "run" in task ? { ...task, run: request } : { ...task, assemble: request as AssembleRequest };
}
