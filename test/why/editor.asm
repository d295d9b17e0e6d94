; Saves a letter as an editor does: under a temporary name, which it then renames. It reads the letter back.
%include "probe.inc"

        dos 30h
        dos 54h
        dos 2Ch
        and dl, 7
        add [temporary+1], dl
        must 3Ch, cx=0, dx=temporary
        must 40h, bx=ax, cx=11, dx="Dear reader"
        must 3Eh
        try "save", 56h, dx=temporary, di="LETTER"
        jc done
        must 3D00h, dx="LETTER"
        must 4200h, bx=ax, cx=0, dx=5
        must 3Fh, cx=6, dx=buffer
        show_text "to", buffer, 6
        dos 52h
        show "drives", count=byte [es:bx+21h]
done:   dos 41h, dx=temporary
        finish
temporary: db "T0.TMP", 0
buffer: times 6 db 0
