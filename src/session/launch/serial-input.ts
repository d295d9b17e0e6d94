import type { Request } from "../../contract/request.js";
import type { Machine } from "../../machine/machine.js";
import { contentBytes } from "../../support/text.js";

/** Makes `serialInput` arrive on COM1. Call it just before the first step. */
export function sendSerialInput({ chipset }: Machine, { serialInput }: Pick<Request, "serialInput">): void {
  if (serialInput !== undefined) chipset.serial.receive(contentBytes(serialInput, '"serialInput"'));
}
