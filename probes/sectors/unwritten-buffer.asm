; Does INT 25h see what AH=40h has written to a file that is still open?
; Controls: the sector before the write, and after the close. The file is in sector 33.
%include "probe.inc"
%include "absolute.inc"

%macro show_sector 1
        transfer %1, READ, 0, 33
        show_text "  its start", buffer, 8
%endmacro

        log_in 0
        must 3D02h, dx="A:\OLD.TXT"
        show_sector "control, before"
        must 40h, bx=5, cx=3, dx="NEW"
        show_sector "after the write"
        must 3Eh, bx=5
        show_sector "control, after the close"
