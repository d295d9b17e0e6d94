import { createAssembler, type Assembled } from "../assembler/index.js";
import type { BootDisk } from "../contract/block.js";
import type { AssembleRequest, AssembledRequest, Request } from "../contract/request.js";
import { createJob } from "../engine/job/job.js";
import { assembleSourceFiles } from "../engine/job/source-files.js";
import { createOverlayReader, type Overlay } from "../host/overlay.js";
import { withFixtures } from "../suite/fixtures.js";
import type { Suite } from "../suite/load.js";

/** No hash depends on the image, and every image of the store is a hard disk. */
const ANY_IMAGE = { isFloppy: false } as BootDisk;

/** Prepares requests as the engine does, with no machine. */
export class Hasher {
  readonly #assembler = createAssembler();
  #fixtures: Overlay | undefined;

  /** From now on, each hash is that of a request with these fixtures, as they are now. */
  async readFixtures(suite: Suite): Promise<void> {
    this.#fixtures = await withFixtures(suite, async (path) => (path ? createOverlayReader().read(path) : undefined));
  }

  assemble({ source, includes, ...options }: AssembleRequest): Promise<Assembled> {
    return this.#assembler.assemble(source, includes, options);
  }

  /** Replaces each `{ source }` among a request's files with its bytes. `adapt` is applied to it first. */
  async assembleFiles(request: Request, adapt?: (file: AssembleRequest) => AssembleRequest): Promise<AssembledRequest> {
    return (await assembleSourceFiles(request, (file) => this.assemble({ ...file, ...adapt?.(file) }))).request;
  }

  /** Today's `requestSha256`. */
  async hash(request: Request): Promise<string> {
    return createJob(await this.assembleFiles(request), ANY_IMAGE, this.#fixtures).requestSha256;
  }
}
