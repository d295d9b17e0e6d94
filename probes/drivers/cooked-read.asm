; Where does AH=3Fh stop in a driver's input that has a carriage return, in cooked mode?
; Controls: the same input in raw mode.
%include "probe.inc"
%include "orders.inc"

        must 3D02h, dx="LOG"
        mov si, ax
        mov dx, input
        order GIVE_INPUT
        ask "cooked", 3Fh, bx=si, cx=6, dx=buffer
        must 4401h, dx=RAW
        mov dx, input
        order GIVE_INPUT
        ask "control, raw", 3Fh, bx=si, cx=6, dx=buffer
        finish
input:  db "ab", 0Dh, "cdefg", 0
buffer:
