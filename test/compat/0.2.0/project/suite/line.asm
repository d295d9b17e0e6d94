; What does AH=0Ah read?
%include "probe.inc"
        dos 0Ah, dx=line
        show_bytes "line", line, 8
        finish
line:   db 20
        times 22 db 0
