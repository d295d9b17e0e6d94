; What does DOS ask of a redirector for AH=39h, AX=4300h, AH=41h and AH=3Dh on its drive?
; Controls: the drive before it is marked as remote. The redirector refuses all with error 5.
%include "probe.inc"

%macro on_remote 2+
        mov word [asked], 0
        mov byte [name], 0
        try %1, %2
        show "  request", function=[asked]
        show_text "  name", name
%endmacro

        dos 5D06h
        mov [cs:sda], si
        mov [cs:sda+2], ds
        push cs
        pop ds
        dos 3000h
        mov cx, 4 * 51h
        add word [sda], 92h
        cmp al, 4
        jb sized
        mov cx, 4 * 58h
        add word [sda], 0Ch
sized:  dos 52h
        les di, [es:bx+16h]
        add di, cx
        mov [cds], di
        mov [cds+2], es
        dos 352Fh
        mov [old], bx
        mov [old+2], es
        dos 252Fh, dx=redirector
        on_remote "control", 39h, dx="E:SUB"
        les di, [cds]
        mov word [es:di], "E:"
        mov word [es:di+2], "\"
        mov word [es:di+43h], 0C000h
        mov word [es:di+4Fh], 2
        on_remote "make directory", 39h, dx="e:sub"
        on_remote "attributes, with a wildcard", 4300h, dx="E:*.TXT"
        on_remote "delete, with a wildcard", 41h, dx="E:A*.TXT"
        on_remote "open", 3D00h, dx="E:/sub/../longername.text"
        les di, [cds]
        mov word [es:di+43h], 0
        lds dx, [old]
        dos 252Fh
        finish

; INT 2Fh: takes the functions from 1101h to 111Ch.
redirector:
        cmp ax, 1101h
        jb .other
        cmp ax, 111Ch
        ja .other
        mov [cs:asked], ax
        push ds
        push si
        push di
        lds si, [cs:sda]
        mov di, name
.copy:  mov al, [si]
        mov [cs:di], al
        inc si
        inc di
        or al, al
        jnz .copy
        pop di
        pop si
        pop ds
        mov ax, 5
        stc
        retf 2
.other: jmp far [cs:old]

old:    dd 0
sda:    dd 0
cds:    dd 0
asked:  dw 0
name:   times 128 db 0
