import fc from "fast-check";
import { test } from "vitest";
import { CONNECTED, PATIENCE_MS, expectNoTraceOf, expectNoTraceOfAny, randomByte } from "../support/dirty-guests.js";
import { com } from "../support/guests.js";

test.each(CONNECTED.slice(1))(
  "a guest that ends amid the use of every device leaves no trace: %#",
  async (connected) => {
    const ports =
      "mov dx,378h / mov al,41h / out dx,al / mov dl,7Ah / mov al,0Dh / out dx,al / mov dx,3F8h / in al,dx / out dx,al";
    const floppy = "mov ax,0301h / mov cx,1 / xor dx,dx / mov bx,100h / int 13h";
    const keyboard = "mov ah,0 / int 16h / mov al,0D1h / out 64h,al / mov al,40h / out 70h,al / out 71h,al";
    await expectNoTraceOf({ source: com(`${ports} / ${floppy} / ${keyboard} / cli / hlt`), ...connected });
  },
);

test(
  "a random program repeats, and leaves no trace",
  () => expectNoTraceOfAny(fc.array(randomByte, { minLength: 64, maxLength: 256 })),
  PATIENCE_MS,
);
