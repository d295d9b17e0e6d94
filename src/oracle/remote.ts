import * as z from "zod";
import { refusal } from "../contract/errors.js";
import type { CallOptions, Oracle, RemoteOracleOptions } from "../contract/oracle.js";
import { parseAssembleRequest, parseDiffRequest, parseRequest } from "../contract/parse.js";
import type { Request } from "../contract/request.js";
import { assembleResultSchema, diffResultSchema, imageInfoSchema, transcriptSchema } from "../contract/transcript.js";
import { createOverlayReader } from "../host/overlay.js";
import { CallsInFlight } from "./calls-in-flight.js";
import { withOverlayFiles } from "./overlay-files.js";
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

  return {
    run: (request, call = {}) =>
      calls.track(async () => {
        const question = await withOverlay(parseRequest(request), call);
        const body = { ...question, image: question.image ?? options.image };
        return client.call("v1/run", transcriptSchema, body, call.signal);
      }),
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
