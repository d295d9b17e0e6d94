import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { bareMachine } from "../support/bare-machine.js";

const ours = bareMachine({ jit: false });
const v86 = bareMachine({ jit: false, commonPath: false });

const LOOPS = [
  "lodsw / db 3,0D8h / rol bx,1",
  "lodsw / db 3,0D0h / adc dx,byte 0",
  // These only look like the loops above.
  "lodsw / db 3,0D8h / rol dx,1",
  "lodsw / db 3,0C8h / rol cx,1 / and cx,1",
  "es lodsw / db 3,0D8h / rol bx,1",
];
const STARTS = [
  "mov si,0 / mov cx,3000",
  "mov si,0FFDh / mov cx,3000",
  "mov si,0FFF0h / mov cx,100",
  "mov si,0FFF1h / mov cx,100",
  "mov si,5 / mov cx,0",
  "mov si,8 / mov cx,1",
  "mov si,8 / mov cx,2",
  "mov si,9000h / mov cx,3000 / std",
];
const NOISE = [...createHash("shake128", { outputLength: 251 }).update("sum").digest()];
const FILL = `push 2001h / pop es / mov di,0 / mov bp,261 / fill: mov si,noise / mov cx,251 / rep movsb / dec bp / jnz fill`;

test.each(LOOPS)("the loop of %s leaves the registers, flags and clock as v86's interpreter does", async (body) => {
  for (const start of STARTS) {
    const source = `${FILL} / push es / pop ds / push 2100h / pop es / mov bx,1234h / mov dx,0FFFEh / ${start}
      again: ${body} / loop again / hlt / noise: db ${NOISE.join()}`;
    const stateOn = async (run: typeof ours) => {
      const { machine, ...state } = await run(source);
      return { ...state, instructions: machine.clock.instructions };
    };
    expect(await stateOn(ours), start).toEqual(await stateOn(v86));
  }
});

test.each(LOOPS.slice(0, 2))("a slice that ends inside the loop of %s ends at the same instruction", async (body) => {
  const source = `hlt / push cs / pop ds / mov si,noise / mov cx,120 / again: ${body} / loop again / jmp $ / noise: db ${NOISE.join()}`;
  for (let instructions = 4; instructions < 60; instructions++) {
    const stateOn = async (run: typeof ours) => {
      const { machine } = await run(source);
      machine.registers.leaveHalt();
      machine.processor.run(machine.clock.now + instructions / 10_000);
      return { ...machine.registers.full(), instructions: machine.clock.instructions };
    };
    expect(await stateOn(ours)).toEqual(await stateOn(v86));
  }
});
