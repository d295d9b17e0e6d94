; Does a file's SFT follow AH=42h and AH=40h?
; Controls: the entry as the file is opened.
%include "probe.inc"
%include "sft.inc"

%macro show_entry 1
        find_sft 5
        show %1, size=[es:di+11h], position=[es:di+15h], information=byte [es:di+5]
%endmacro

        make_file "A.TXT", "0123456789"
        must 3D02h, dx="A.TXT"
        show_entry "control, opened"
        must 4200h, bx=5, cx=0, dx=8
        show_entry "at 8"
        must 40h, bx=5, cx=4, dx="abcd"
        show_entry "4 bytes written"
