; What does INT 25h give for a drive that is below LASTDRIVE and unused, or beyond it?
; Controls: A:.
%include "probe.inc"
%include "absolute.inc"

        log_in 0
        transfer "control", READ, 0, 0
        transfer "E:", READ, 4, 0
        transfer "the drive after Z:", READ, 26, 0
