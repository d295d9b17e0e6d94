import * as z from "zod";
import { checkBatch } from "../contract/batch.js";
import { refusal } from "../contract/errors.js";
import type { CallOptions, Oracle, RemoteOracleOptions } from "../contract/oracle.js";
import { parseAssembleRequest, parseDiffRequest, parseRequest } from "../contract/parse.js";
import type { Request } from "../contract/request.js";
import { assembleResultSchema, diffResultSchema, imageInfoSchema, transcriptSchema } from "../contract/transcript.js";
import { createOverlayReader } from "../host/overlay.js";
import { CallsInFlight } from "./calls-in-flight.js";
import { withOverlayFiles } from "./overlay-files.js";
import { RemoteBatches } from "./remote-batches.js";
import { createHttpClient } from "./remote-client.js";

const imageListSchema = z.array(imageInfoSchema);

/** An oracle that puts its questions to a `dos-oracle serve`. The overlay is read here and sent as `files`. */
export function createRemoteOracle(options: RemoteOracleOptions): Oracle {
  const client = createHttpClient(options.server, options.token ?? process.env.DOS_ORACLE_TOKEN);
  const overlays = createOverlayReader(options.confineOverlay);
  const calls = new CallsInFlight();

  async function withOverlay<Question extends Request>(request: Question, call: CallOptions): Promise<Question> {
    if (call.saveImage !== undefined) throw refusal("A server saves no image. Make the run without a server.");
    if (call.disk) {
      throw refusal("A server cannot boot a disk of this host. Import it there as an image, or ask without a server.");
    }
    const path = call.overlay ?? options.overlay;
    return path === undefined ? request : withOverlayFiles(request, (await overlays.read(path)).files);
  }

  async function complete(request: Request, call: CallOptions): Promise<Request> {
    return { ...(await withOverlay(request, call)), image: request.image ?? options.image };
  }

  const batches = new RemoteBatches(client, complete);
  return {
    run: (request, call = {}) =>
      calls.track(async () => {
        const question = parseRequest(request);
        if (call.marks || call.forced) return batches.run(question, call);
        return client.call("v1/run", transcriptSchema, await complete(question, call), call.signal);
      }),
    runBatch: (request, batch, call = {}) =>
      calls.track(async () => batches.runBatch(parseRequest(request), checkBatch(request, batch), call)),
    diff: (request, call = {}) =>
      calls.track(async () => {
        const body = await withOverlay(parseDiffRequest(request), call);
        return client.call("v1/diff", diffResultSchema, body, call.signal);
      }),
    assemble: (request, call = {}) =>
      calls.track(async () =>
        client.call("v1/assemble", assembleResultSchema, parseAssembleRequest(request), call.signal),
      ),
    images: { list: () => calls.track(() => client.call("v1/images", imageListSchema)) },
    close: () => calls.close(() => client.close()),
  };
}
