; Where are this probe's own strings and buffer? The answer depends on the size of the kit's code.
%include "probe.inc"
        dos 4300h, dx="NONE"
        show "string", dx
        mov bx, buffer
        show "buffer", bx
        finish 3
buffer: db 0
