import type { Oracle } from "../../contract/oracle.js";
import type { Request } from "../../contract/request.js";
import type { Variation } from "../targets/reference.js";

const DRIVER_FILE = "IDLEDRV.SYS";
/** It passes INT 21h on, and keeps as much memory as its file has. */
const DRIVER = `
        dd -1
        dw 8000h, strategy, interrupt
        db "IDLEDRV$"
request: dd 0
dos:    dd 0
handler: jmp far [cs:dos]
strategy:
        mov [cs:request], bx
        mov [cs:request+2], es
        retf
interrupt:
        push ax
        push bx
        push ds
        lds bx, [cs:request]
        mov word [bx+3], 100h           ; done
        cmp byte [bx+2], 0              ; INIT
        jne .done
        mov word [bx+0Eh], end
        mov [bx+10h], cs
        xor ax, ax
        mov ds, ax
        mov ax, handler
        xchg ax, [21h*4]
        mov [cs:dos], ax
        mov ax, cs
        xchg ax, [21h*4+2]
        mov [cs:dos+2], ax
.done:  pop ds
        pop bx
        pop ax
        retf
        times PADDING db 0
end:
`;
const PADDING_BYTES = [0, 0x5a70];
const OTHER_CLOCK = "1995-06-15T12:34:47";
/** Another image has other names, attributes and sizes in its root, so its first free cluster is another too. */
const OTHER_FILES = Object.fromEntries(
  ["OTHER", "OTHER.SYS", "OTHER.COM", "OTHERS/OTHER.TXT"].map((name) => [name, "padding ".repeat(900)]),
);

/** Gives the changes that must not show in an answer: a driver that does nothing; and a larger one, with a clock and files. */
export async function makeVariations(oracle: Pick<Oracle, "assemble">): Promise<[Variation, Variation]> {
  const [withSmall, withLarge] = (await Promise.all(
    PADDING_BYTES.map(async (bytes): Promise<Variation> => {
      const { base64 } = await oracle.assemble({ source: `bits 16\norg 0\nPADDING equ ${bytes}\n${DRIVER}` });
      return (request) => withDriver(request, base64);
    }),
  )) as [Variation, Variation];
  return [
    (request) => withLarge({ clock: OTHER_CLOCK, ...request, files: { ...OTHER_FILES, ...request.files } }),
    withSmall,
  ];
}

function withDriver(request: Request, base64: string): Request {
  return {
    ...request,
    bootFiles: { ...request.bootFiles, [DRIVER_FILE]: { base64 } },
    addConfigSys: `DEVICE=\\${DRIVER_FILE}\r\n${request.addConfigSys ?? ""}`,
  };
}
