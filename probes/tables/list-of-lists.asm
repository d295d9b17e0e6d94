; Which devices and drives does the list of lists of AH=52h name?
; Controls: NUL, whose header is part of the list.
%include "probe.inc"

        dos 52h
        show_text "control, the first device", es:bx+22h+0Ah, 8
        show "drives", block_devices=byte [es:bx+20h], joined=byte [es:bx+34h], largest_sector=[es:bx+10h]
        push es
        les di, [es:bx+0Ch]
        show_text "the console", es:di+0Ah, 8
        show "  header", attributes=[es:di+4]
        pop es
        push es
        les di, [es:bx+8]
        show_text "the clock", es:di+0Ah, 8
        show "  header", attributes=[es:di+4]
        pop es
        les di, [es:bx]
        show "the first DPB", drive=byte [es:di]
