; How many drives does AH=0Eh give after LASTDRIVE=K, and then a LASTDRIVE that is no letter?
; Controls: the same number in the list of lists.
%include "probe.inc"

        dos 0Eh, dl=2
        show "drives", al
        dos 52h
        show "control, list of lists", drives=byte [es:bx+21h]
