import type { Request } from "../../contract/request.js";

const NAME = "PADDING.SYS";
/** A driver that keeps 1 KB, and answers every request from its strategy routine. */
const SOURCE = `
        dd -1
        dw 8000h, strategy, interrupt
        db "PADDING$"
strategy:
        mov word [es:bx+3], 100h
        mov word [es:bx+0Eh], 400h
        mov [es:bx+10h], cs
interrupt:
        retf
`;

/** Has the drivers that a request adds loaded at another address, as they would be on another kernel. */
export function withDriversMoved<Asked extends Request>(request: Asked): Asked {
  const { addConfigSys, bootFiles } = request;
  if (addConfigSys === undefined) return request;
  return {
    ...request,
    addConfigSys: `DEVICE=${NAME}\n${addConfigSys}`,
    bootFiles: { ...bootFiles, [NAME]: { source: SOURCE } },
  };
}
