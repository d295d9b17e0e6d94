; What text does a driver's INIT request point to, for a DEVICE line in mixed case with a switch right after the name?
; Controls: the number of its first drive.
%include "probe.inc"

        mov ax, 0C905h                  ; kit/driver.inc's copy of that request
        xor bx, bx
        int 2Fh
        cmp al, 0FFh
        je loaded
        say "not loaded"
        finish
loaded: show_text "line", es:di+20h
        show "control", first_drive=byte [es:di+16h]
