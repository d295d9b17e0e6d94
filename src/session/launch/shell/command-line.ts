import type { SavedScreen } from "../../../machine/display.js";
import { isExec, type Call } from "../../call-stack.js";
import { HANDLE } from "../../handles.js";
import { keysOfText } from "../../keyboard/keys.js";
import { Line } from "../../keyboard/line.js";
import type { Printed } from "../../output.js";
import type { Control, End } from "../../control.js";
import type { Session } from "../../session.js";
import type { TimeLimit } from "../time-limit.js";
import type { Prompting } from "./facts.js";
import { isPrompt, originOf, type PromptSite } from "./prompt.js";
import { SerialConsole } from "./serial-console.js";

export const NO_PROMPT: Printed = { bytes: new Uint8Array(), origins: new Uint32Array() };

const LINE_FEED = 0x0a;
const LINE_ENDS = [0x0d, LINE_FEED];
const KEPT_SCREENS = 8;
/** A shell that takes longer over one line of keys is not reading them. */
const TYPING_LIMIT_MS = 5000;

/** While a line runs. */
export interface CommandLineState {
  prompt: Printed;
  outputStart: number;
  screens: Map<number, SavedScreen>;
  lastOrigin: number;
  isInSerialLine: boolean;
}

/** Types lines at the shell's own prompt, and keeps the prompt and their echo out of the output and off the screen. */
export class CommandLine {
  /** What the shell printed before it last read a line. */
  prompt: Printed;
  readonly #session: Session;
  readonly #site: PromptSite;
  readonly #idleLine: string;
  readonly #limit: TimeLimit;
  readonly #serial: SerialConsole;
  /** The screen as it was at places in the output where a prompt may have begun. */
  #screens = new Map<number, SavedScreen>();
  #lastOrigin = 0;
  /** Where the output of the running line begins. */
  #outputStart = 0;

  constructor(session: Session, { site, prompt, idleLine }: Prompting, limit: TimeLimit) {
    this.#session = session;
    this.#site = site;
    this.#idleLine = idleLine;
    this.#limit = limit;
    this.#serial = new SerialConsole(session);
    this.prompt = prompt;
  }

  /** Types a line and runs it to the next prompt, unless the run ends first, or `stopBefore` ends it. */
  enter(text: string, stopBefore?: Control["stopBefore"]): End {
    const end = this.type(text);
    return end === "echoed" ? this.finish(stopBefore) : end;
  }

  /** Gives the shell a line at its prompt, and stops as `echoed` just before it acts on it. */
  type(text: string): End {
    const session = this.#session;
    const { display, clock } = session.machine;
    const [screen, began] = [display.save(), clock.now];
    this.#limit.input.requeueUnreadKeys();
    const line = new Line(session, keysOfText(text, "The command"), this.#site.service);
    const isSerial = session.handles.isSerial(HANDLE.input);
    const isEchoed = session.handles.isConsole(HANDLE.output);
    const end = session.run(began + TYPING_LIMIT_MS, {
      isOracleWork: true,
      keySource: line,
      intercept: (byte) => void (byte === LINE_FEED && line.isTyped && session.stop("echoed")),
      stopBefore: (call) => {
        if (!line.isRead) {
          if (isSerial && isPrompt(session, call, this.#site)) this.#serial.onPromptRead(call);
          return undefined;
        }
        return this.#stopAtPrompt(call) ?? (isEchoed && !isExec(call) ? undefined : "echoed");
      },
    });
    if (end === "echoed") display.restore(screen);
    this.#limit.extend(clock.now - began);
    return end;
  }

  /** Runs the line that was typed. */
  finish(stopBefore?: Control["stopBefore"]): End {
    this.#outputStart = this.#session.output.length;
    this.#screens = new Map();
    return this.#runToPrompt(stopBefore);
  }

  save(): CommandLineState {
    return {
      ...{ prompt: this.prompt, outputStart: this.#outputStart, screens: this.#screens },
      ...{ lastOrigin: this.#lastOrigin, isInSerialLine: this.#serial.isInLine },
    };
  }

  /** Runs the rest of a line. */
  resume(state: CommandLineState): End {
    ({ prompt: this.prompt, outputStart: this.#outputStart, screens: this.#screens } = state);
    ({ lastOrigin: this.#lastOrigin, isInSerialLine: this.#serial.isInLine } = state);
    return this.#runToPrompt();
  }

  #runToPrompt(stopBefore?: Control["stopBefore"]): End {
    const end = this.#limit.run(this.#untilPrompt(stopBefore));
    const isShown = end === "prompt" && this.#session.handles.isConsole(HANDLE.output);
    return isShown ? this.#removePrompt(this.#outputStart) : end;
  }

  #untilPrompt(stopBefore?: Control["stopBefore"]): Control {
    return {
      stopBefore: (call) => this.#stopAtPrompt(call) ?? stopBefore?.(call),
      originOf: (byte, call) => this.#noteOrigin(byte, originOf(this.#session.machine, call, this.#site)),
    };
  }

  #stopAtPrompt(call: Call): End | undefined {
    const { calls } = this.#session;
    if (!isPrompt(this.#session, call, this.#site) || this.#serial.onPromptRead(call)) return undefined;
    calls.dropFrom(calls.open.findLastIndex(isExec) + 1);
    return "prompt";
  }

  #removePrompt(start: number): End {
    const session = this.#session;
    const { output, machine } = session;
    const screens = this.#screens;
    if (!this.#endsWithPrompt(start)) {
      // The command changed the prompt, or the shell left out its blank line. A line that does nothing shows it whole.
      const [length, screen, began] = [output.length, machine.display.save(), machine.clock.now];
      this.#screens = new Map();
      let end = this.type(this.#idleLine);
      const typed = machine.clock.now;
      if (end === "echoed")
        end = session.run(began + 2 * TYPING_LIMIT_MS, { ...this.#untilPrompt(), isOracleWork: true });
      if (end !== "prompt") return end;
      this.#limit.extend(machine.clock.now - typed);
      this.prompt = withoutEcho(output.cut(length), this.#idleLine);
      machine.display.restore(screen);
    }
    const shown = output.sharedEnding(this.prompt, start);
    output.length -= shown;
    const screen = screens.get(output.length);
    if (screen) machine.display.restore(screen);
    // When a line starts a batch file, some shells print the next prompt's blank line before the batch, not after it.
    if (this.prompt.bytes.length - shown === LINE_ENDS.length) output.removeAt(start, this.prompt, LINE_ENDS.length);
    return "prompt";
  }

  /** Only a prompt that begins with a line end can be told from the end of a longer one. */
  #endsWithPrompt(start: number): boolean {
    const { output } = this.#session;
    const { bytes } = this.prompt;
    if (!LINE_ENDS.includes(bytes[0] ?? 0) || output.sharedEnding(this.prompt, start) < bytes.length) return false;
    return Buffer.compare(output.bytes(output.length - bytes.length), bytes) === 0;
  }

  #noteOrigin(byte: number, origin: number): number {
    const { origins, bytes } = this.prompt;
    const mayBegin =
      origin === origins[0] ? byte === bytes[0] : origin !== this.#lastOrigin && origins.includes(origin);
    this.#lastOrigin = origin;
    if (!mayBegin) return origin;
    const [oldest] = this.#screens.keys();
    if (this.#screens.size >= KEPT_SCREENS && oldest !== undefined) this.#screens.delete(oldest);
    this.#screens.set(this.#session.output.length, this.#session.machine.display.save());
    return origin;
  }
}

/** After ECHO ON, 4DOS prints each typed line again before it runs it. */
function withoutEcho({ bytes, origins }: Printed, line: string): Printed {
  const echo = Buffer.from(`${line}\r\n`);
  const start = line !== "" && echo.equals(bytes.subarray(0, echo.length)) ? echo.length : 0;
  return { bytes: bytes.subarray(start), origins: origins.subarray(start) };
}
