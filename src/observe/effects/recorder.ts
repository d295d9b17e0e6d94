import type { CheckedRequest } from "../../contract/request.js";
import type { FlushedRun, Instrument, Observer, SessionView } from "../../session/events.js";
import type { Reply } from "../../session/reply.js";
import { Recording, type RecordingOptions } from "./recording.js";

/** Takes down what the steps of a run do beside their output. */
export class EffectsRecorder implements Instrument {
  readonly from = "program";
  readonly #options: RecordingOptions;
  #recording: Recording | undefined;

  constructor({ debug, program }: CheckedRequest) {
    this.#options = { findsCauses: debug?.effects === "causes", programBytes: program?.bytes.length ?? 0 };
  }

  attach(session: SessionView): Observer {
    return {
      onStep: (index) => (this.#recording ??= new Recording(session, this.#options)).onStep(index),
      onCall: (call) => this.#recording?.onCall(call),
      onPrint: (byte) => this.#recording?.screen.onPrint(byte),
      onVideoCall: () => this.#recording?.onVideoCall(),
      onProgramStart: (process) => this.#recording?.onProgramStart(process),
      onProgramExit: (process, exit) => this.#recording?.onProgramExit(process, exit),
      onProgramEnd: (process) => this.#recording?.onProgramEnd(process),
    };
  }

  report(): Partial<Reply> {
    this.#recording?.onEnd();
    return {};
  }

  reportFlushed(run: FlushedRun): Partial<Reply> {
    return this.#recording ? { effects: this.#recording.effects(run) } : {};
  }

  /** Takes it off the machine. */
  release(): void {
    this.#recording?.release();
  }
}
