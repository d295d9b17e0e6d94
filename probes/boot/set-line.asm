; Does a SET line of CONFIG.SYS reach a program's environment, and in which case?
; Controls: a variable that no line sets.
%include "probe.inc"

        mov dx, "mI"
        call show_variable
        mov dx, "MI"
        call show_variable
        say "control"
        mov dx, "NO"
        call show_variable
        finish

; DX: the first two letters of a name.
show_variable:
        mov es, [2Ch]
        xor di, di
.next:  cmp [es:di], dx
        je .found
        xor al, al
        mov cx, -1
        repne scasb
        cmp [es:di], al
        jne .next
        say "none"
        ret
.found: show_text "variable", es:di
        ret
