; What does AH=3Fh give of a file whose size goes beyond its chain of clusters?
; Controls: a read within the chain.
%include "probe.inc"

        dos 2524h, dx=critical
        must 3D00h, dx="A:\OLD.TXT"
        mov bx, ax
        ask "control, within", 3Fh, cx=1000, dx=buffer
        ask "across the end", 3Fh, cx=1000, dx=buffer
        ask "beyond", 3Fh, cx=1000, dx=buffer
        finish
critical:
        mov al, 3                       ; Fail
        iret
buffer:
