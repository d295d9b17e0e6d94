; AH=38h gives the American order of dates for the current country, whichever COUNTRY has chosen.
%include "hook.inc"

        only ax, 3800h
        cmp dx, -1
        je to_dos
        call_dos
        jc return
        xchg bx, dx
        mov word [bx], 0
        xchg bx, dx
        jmp return
        end_driver
