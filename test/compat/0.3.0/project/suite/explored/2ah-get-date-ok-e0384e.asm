; What does AH=2Ah (get date) do?
%include "probe.inc"

        dos 2Ah, bx=0B1B2h, si=5152h, di=6162h
        show "  kept", bx, si, di
; explored 1: 2Ah ok
