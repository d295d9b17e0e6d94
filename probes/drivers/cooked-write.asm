; What does a driver get of a write with a tab and a Ctrl-Z, by AH=40h in cooked mode?
; Controls: the same write in raw mode.
%include "probe.inc"
%include "orders.inc"

        order LOG_REQUESTS
        must 3D02h, dx="LOG"
        mov bx, ax
        ask "cooked", 40h, cx=5, dx=text
        must 4401h, dx=RAW
        ask "control, raw", 40h, cx=5, dx=text
        finish
text:   db "a", 9, "b", 1Ah, "c"
