; Does AH=47h keep a drive's current directory once its driver has reported another, empty disk?
; Controls: before the change.
%include "probe.inc"
%include "orders.inc"

        make_dir "D:\SUB"
        must 3Bh, dx="D:\SUB"
        dos 0Dh
        must 47h, dl=4, si=buffer
        show_text "control, before", buffer
        order CHANGE_MEDIA, 01FFh
        show_paths "D:\SUB"
        try "get directory", 47h, dl=4, si=buffer
        show_text "after", buffer
        finish
buffer:
