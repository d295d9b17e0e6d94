; Does the CDS of C: hold the path that AH=3Bh sets?
; Controls: the root, and what AH=47h gives.
%include "probe.inc"

%macro show_cds 1
        les di, [cds]
        show_text %1, es:di
        show "  entry", flags=[es:di+43h], root_length=[es:di+4Fh]
%endmacro

        dos 3000h
        mov cx, 2 * 51h
        cmp al, 4
        jb sized
        mov cx, 2 * 58h
sized:  dos 52h
        les di, [es:bx+16h]
        add di, cx
        mov [cds], di
        mov [cds+2], es
        show_cds "control, the root"
        make_dir "SUB"
        must 3Bh, dx="sub"
        show_cds "in SUB"
        must 47h, dl=0, si=path
        show_text "control, AH=47h", path
        finish

cds:    dd 0
path:   times 64 db 0
