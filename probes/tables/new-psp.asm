; What do AH=26h and AH=55h copy to a new PSP, and what do they set?
; Controls: the program's own PSP.
%include "probe.inc"

%macro show_psp 1
        mov ax, [es:16h]
        mov bp, cs
        sub ax, bp
        neg ax
        sbb ax, ax
        inc ax
        cmp word [es:80h], 4101h
        show %1, is_our_child=al, has_our_tail=zf, handle_count=[es:32h], first_handles=[es:18h]
%endmacro

        mov word [80h], 4101h
        push cs
        pop es
        show_psp "control, our own"
        mov dx, cs
        add dx, 800h
        mov es, dx
        dos 26h
        show_psp "AH=26h"
        mov dx, cs
        add dx, 900h
        mov es, dx
        mov si, dx
        add si, 100h
        dos 55h
        dos 50h, bx=cs
        show_psp "AH=55h"
