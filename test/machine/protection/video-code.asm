; Does code run from the second page of text memory, and as it was last written?
%include "probe.inc"
        mov ax, 0B900h
        mov es, ax
        xor di, di
        mov si, routine
        mov cx, routine_end - routine
        rep movsb
        call far [entry]
        mov bx, ax
        mov word [es:1], 1234h
        call far [entry]
        show "video", ax, bx
        finish
entry:  dw 0, 0B900h
routine:
        mov ax, 5678h
        retf
routine_end:
