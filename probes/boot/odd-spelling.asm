; Does AX=3300h show BREAK as on after a line in lower case, with a tab before it and no equals sign?
; Controls: a REM line after it that would turn it off.
%include "probe.inc"

        dos 3300h
        show "break", dl
