; The code of the devices of driver.inc: their entry, their start, their failures and their log.

MULTIPLEX       equ 0C9h
ANY             equ 0FFh
CLOCK           equ 8
; A request.
UNIT            equ 1
COMMAND         equ 2
STATUS          equ 3
ANSWER          equ 0Dh
BUFFER          equ 0Eh
COUNT           equ 12h
PARAMETERS      equ 13h
KEPT_BYTES      equ 20h
LAST_COMMAND    equ 19h
DONE            equ 100h
BUSY            equ 200h
FAILED          equ 8000h
UNKNOWN_COMMAND equ 3
LINE_BYTES      equ 96
TEXT_BYTES      equ 32

request:        dd 0
device:         dw 0
callers_stack:  dd 0
own_segment:    dw 0
old_multiplex:  dd 0
old_dos:        dd 0
is_logging:     db 0
last_printed:   dw 0, 0                 ; a device, and a command
failing:        db 0, 0                 ; a command, and an error
failures:       db 0
passes:         dw 0
busy_polls:     db 0
media_answer:   db 1
is_new_disk:    db 0
next_input:     dw input
input:          times TEXT_BYTES + 1 db 0
time:           dw 4383, 0, 0           ; the start of 1992
first_request:  times KEPT_BYTES + LINE_BYTES db 0
last_requests:  times LAST_COMMAND * KEPT_BYTES db 0

; For each command: the routine of a character device, that of a block device, and its name.
%macro command 3
        dw %1, %2
  %%name:
        db %3
        times COMMAND_BYTES - 4 - ($ - %%name) db 0
%endmacro
COMMAND_BYTES   equ 20
commands:
        command init, init, "init"
        command unknown, check_media, "media-check"
        command unknown, build_bpb, "build-BPB"
        command read_control, read_control, "IOCTL-read"
        command read, read_sectors, "read"
        command peek, unknown, "peek"
        command poll, unknown, "input-status"
        command flush, unknown, "input-flush"
        command write, write_sectors, "write"
        command write, write_sectors, "write-verify"
        command poll, unknown, "output-status"
        command event, unknown, "output-flush"
        command write_control, write_control, "IOCTL-write"
        command event, event, "open"
        command event, event, "close"
        command unknown, removable, "removable"
        command write, unknown, "until-busy"
        times 2 * COMMAND_BYTES db 0
        command generic, generic, "generic-IOCTL"
        times 3 * COMMAND_BYTES db 0
        command unknown, logical, "get-logical"
        command unknown, logical, "set-logical"
        command query, query, "query-IOCTL"
other:  command unknown, unknown, "unknown"

; ES:BX: the request.
strategy:
        mov [cs:request], bx
        mov [cs:request+2], es
        retf

; Keeps every register.
interrupt:
        pop word [cs:device]
        mov [cs:callers_stack], sp
        mov [cs:callers_stack+2], ss
        mov [cs:own_segment], cs
        mov ss, [cs:own_segment]
        mov sp, stack_top
        pushf
        push ax
        push bx
        push cx
        push dx
        push si
        push di
        push bp
        push ds
        push es
        cld
        call keep_request
        les bx, [request]
        mov bp, [device]
        sub bp, UNITS
        call find_command
        test byte [bp+ATTRIBUTES+1], 80h
        jnz .call
        inc si
        inc si
.call:  call [si]
        or ax, DONE
        mov [es:bx+STATUS], ax
        pop es
        pop ds
        pop bp
        pop di
        pop si
        pop dx
        pop cx
        pop bx
        pop ax
        popf
        mov ss, [cs:callers_stack+2]
        mov sp, [cs:callers_stack]
        retf

; Copies the request to where function 5 finds it. Sets DS to CS.
keep_request:
        lds si, [cs:request]
        mov al, [si+COMMAND]
        call find_kept
        jc .done
        mov cx, KEPT_BYTES
        rep movsb
.done:  push cs
        pop ds
        ret

; AL: a command. Gives its last request in ES:DI, or carry. Changes AX.
find_kept:
        push cs
        pop es
        mov di, first_request
        cmp al, 0
        je .done
        mov ah, KEPT_BYTES
        mul ah
        mov di, ax
        add di, last_requests - KEPT_BYTES
        cmp ax, LAST_COMMAND * KEPT_BYTES + 1
        cmc
.done:  ret

; Gives in SI the entry of the request's command. Changes AX.
find_command:
        mov al, COMMAND_BYTES
        mul byte [es:bx+COMMAND]
        add ax, commands
        mov si, ax
        cmp si, other
        jae .other
        cmp word [si], 0
        jne .done
.other: mov si, other
.done:  ret

; Each routine of a command gets the request in ES:BX, and the device in BP. It keeps those, and gives a status in AX.

init:
        push ds
        lds si, [es:bx+COUNT]
        mov di, first_request + KEPT_BYTES
        mov cx, LINE_BYTES - 1
.copy:  lodsb
        mov [cs:di], al
        inc di
        cmp al, 0Dh
        je .copied
        cmp al, 0Ah
        loopne .copy
.copied:
        pop ds
        mov [es:bx+BUFFER+2], cs
%ifdef DECLINES
        and byte [bp+ATTRIBUTES+1], 7Fh
        mov byte [es:bx+ANSWER], 0
        mov word [es:bx+BUFFER], 0
        mov ax, DECLINES
        ret
%endif
        mov word [es:bx+BUFFER], driver_end
        test byte [bp+ATTRIBUTES+1], 80h
        jnz .hook
        mov al, [bp+UNITS]
        mov [es:bx+ANSWER], al
        lea ax, [bp+BPB_POINTERS]
        mov [es:bx+COUNT], ax
        mov [es:bx+COUNT+2], cs
.hook:  cmp word [old_multiplex+2], 0
        jne ok
        mov ax, 3521h
        int 21h
        mov [old_dos], bx
        mov [old_dos+2], es
        mov ax, 2521h
        mov dx, watch_exit
        int 21h
        mov ax, 352Fh
        int 21h
        mov [old_multiplex], bx
        mov [old_multiplex+2], es
        mov ax, 252Fh
        mov dx, multiplex
        int 21h
        les bx, [request]
ok:     xor ax, ax
        ret

%include "kit/character.inc"

; These give carry and a status in AX if the request is to fail now. The first is for a poll. They keep all else.
fail_if_named:
        cmp byte [failing], ANY
        je fail_now.no
fail_now:
        mov al, [failing]
        cmp al, ANY
        je .named
        cmp al, [es:bx+COMMAND]
        jne .no
.named: cmp byte [failures], 0
        je .no
        cmp word [passes], 0
        je .fail
        dec word [passes]
.no:    clc
        ret
.fail:  dec byte [failures]
        push si
        call announce
        mov si, fails
        call print_text
        pop si
        mov word [last_printed], 0
        mov ax, FAILED
        or al, [failing+1]
        cmp al, ANY
        jne .done
        xor ax, ax
.done:  stc
        ret

fails:  db " fails]", 0

; Prints "[DEVICE command". Changes AX and SI.
announce:
        mov [last_printed], bp
        mov al, [es:bx+COMMAND]
        mov [last_printed+2], al
        mov al, "["
        call print
        lea si, [bp+NAME]
.name:  lodsb
        cmp al, " "
        jbe .skip
        call print
.skip:  lea ax, [bp+NAME+8]
        cmp si, ax
        jb .name
        test byte [bp+ATTRIBUTES+1], 80h
        jnz .command
        mov al, [es:bx+UNIT]
        call print_digit
.command:
        mov al, " "
        call print
        call find_command
        add si, 4
; SI: ASCIIZ text. Changes AL and SI.
print_text:
        lodsb
        cmp al, 0
        je .done
        call print
        jmp print_text
.done:  ret

end_announcement:
        mov al, "]"
        jmp print

; AL: a byte. Changes it.
print_hex:
        push ax
        times 4 shr al, 1
        call print_digit
        pop ax
print_digit:
        and al, 0Fh
        add al, 90h
        daa
        adc al, 40h
        daa
        jmp print

%include "kit/orders.inc"
%include "kit/ramdisk.inc"

        align 2
        times 512 db 0
stack_top:
; The sectors lie beyond the end of the file.
sectors:
driver_end      equ sectors + SLOTS * largest_sector
