; Prints a text through a routine of its own, and counts in another module. Its segments are spelt out.
        extrn   tally:near
        public  start, total
COUNT   equ     3
say     macro   text
        local   over
        mov     dx, offset DGROUP:text
        mov     ah, 9
        int     21h
over:
        endm
pair    struc
one     dw      ?
two     db      5
pair    ends
DGROUP  group   _DATA
_TEXT   segment word public 'CODE'
        assume  cs:_TEXT, ds:DGROUP
start:  mov     ax, DGROUP
        mov     ds, ax
        call    greet
        mov     bx, es:[di+2]
        include PART.INC
        call    tally
        jmp     short done
_TEXT   ends
_DATA   segment word public 'DATA'
hello   db      "a string that takes several rows$"
room    db      20 dup (1)
        dd      12345678h
total   dw      COUNT
_DATA   ends
_TEXT   segment
greet   proc    near
        say     hello
        ret
greet   endp
if 0
never:  nop
endif
done:   mov     ax, 4C00h       ; a comment that goes on until the line is wider than the page of the listing
        int     21h
_TEXT   ends
STACK   segment para stack 'STACK'
        db      256 dup (?)
STACK   ends
        end     start
