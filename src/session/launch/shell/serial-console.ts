import type { Call } from "../../call-stack.js";
import { HANDLE } from "../../handles.js";
import type { Session } from "../../session.js";
import { READ_LINE } from "./prompt.js";

const LINE_ENDS = [0x0d, 0x0a];

/** After CTTY COM1, a shell runs the lines of `serialInput` before it is given the next command. */
export class SerialConsole {
  isInLine = false;
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Gives whether COM1 has something for this read of the shell's prompt. */
  onPromptRead(call: Call): boolean {
    const { handles, machine } = this.#session;
    if (!handles.isSerial(HANDLE.input)) return false;
    // A shell may read a character at a time, and the driver may have taken the line's last one from the port.
    if (call.service !== READ_LINE) {
      call.onReturn.push(() => (this.isInLine = !LINE_ENDS.includes(machine.registers.ax & 0xff)));
    }
    return this.isInLine || machine.chipset.serial.unreadText > 0;
  }
}
