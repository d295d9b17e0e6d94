; Does the area of AX=5D06h hold the last error, the drive and the flag of AH=34h?
; Controls: the same error from AH=59h.
%include "probe.inc"

        dos 3Eh, bx=99
        dos 5D06h
        push ds
        pop es
        push cs
        pop ds
        show "error", locus=byte [es:si+3], code=[es:si+4], action=byte [es:si+6], class=byte [es:si+7]
        show "state", in_dos=byte [es:si+1], drive=byte [es:si+16h], dta=[es:si+0Ch]
        dos 34h
        sub bx, si
        show "AH=34h", offset_in_area=bx
        dos 3Eh, bx=99
        dos 59h, bx=0
        show "control, AH=59h", locus=ch, code=ax, action=bl, class=bh
