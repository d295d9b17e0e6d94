; How does an SFT count the handles of AH=45h, and which mode does it keep from AH=3Dh?
; Controls: a file that is open once.
%include "probe.inc"
%include "sft.inc"

%macro show_entry 1
        find_sft 5
        show %1, handles=[es:di], mode=[es:di+2], high_information=byte [es:di+6]
%endmacro

        make_file "A.TXT"
        must 3D02h, dx="A.TXT"
        show_entry "control, opened"
        show_text "  name", es:di+20h, 11
        must 45h, bx=5
        show_entry "duplicated"
        must 3Eh, bx=6
        show_entry "the copy is closed"
        must 3Eh, bx=5
        must 3DC0h, dx="A.TXT"
        show_entry "shared, and not inherited"
