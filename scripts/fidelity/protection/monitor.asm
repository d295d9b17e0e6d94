; Runs the sweep's cases. It copies each record into place and jumps to the task in it. Every case ends in an exception,
; if only the INT3 behind its instruction, whose task gate saves the case's registers and resumes a task of the monitor.
; The names in capitals come from layout.ts.
        org AT_MONITOR

%define field(name) AT_RECORD + FIELD_ %+ name
%define page_entry(alias, page) AT_PAGE_TABLE + (AT_ALIASES + alias * ALIAS_BYTES) / 400h + 4 * page
PAGING_AND_PROTECTION equ 80000011h
NO_ERROR_CODE         equ -1
INTERPRETED_INSTRUCTIONS equ 1000

; Copies the entries of the aliases' pages: %1 is `to` the page table, or `from` it.
%macro copy_page_entries 1
%assign index 0
%rep 2 * ALIAS_COUNT
%define in_record field(PAGE_ENTRIES) + 4 * index
%define in_table page_entry((index / 2), (index % 2))
%ifidn %1, to
        push dword [in_record]
        pop dword [in_table]
%else
        push dword [in_table]
        pop dword [in_record]
%endif
%assign index index + 1
%endrep
%endmacro

        bits 16
        jmp short start
        dw resumed                      ; for the monitor's tasks to start at
start:  cli
        mov al, 0FFh                    ; no hardware interrupts
        out 21h, al
        out 0A1h, al
        o32 lgdt [cs:gdt]
        o32 lidt [cs:idt]
        mov eax, AT_PAGE_DIRECTORY
        mov cr3, eax
        mov eax, PAGING_AND_PROTECTION
        mov cr0, eax
        jmp dword SELECTOR_CODE:.flat
        bits 32
.flat:  mov ax, SELECTOR_DATA
        mov ds, ax
        mov es, ax
        mov ss, ax
        mov ax, SELECTOR_TASKS + 8 * EXCEPTIONS
        ltr ax

next_case:
        mov esp, AT_MONITOR_STACK
        mov esi, [AT_NEXT_CASE]
        cmp esi, [AT_CASES_END]
        jae all_done
        mov edi, AT_RECORD
        mov ecx, RECORD_BYTES / 4
        rep movsd
        copy_page_entries to
        xor eax, eax
        mov cr2, eax
        mov dr6, eax
        mov eax, AT_PAGE_DIRECTORY
        mov cr3, eax
        mov eax, [field(CR0)]
        mov cr0, eax
        mov eax, [field(DR0)]
        mov dr0, eax
        mov eax, [field(DR1)]
        mov dr1, eax
        mov eax, [field(DR7)]
        mov dr7, eax
        cmp dword [field(IS_NEAR_END)], 0
        je .flushed
        invd                            ; or Bochs runs what it has decoded under another case's limit
.flushed:
        mov esi, AT_MONITOR             ; the oracle interprets for a while after those, so let that pass
        mov ecx, INTERPRETED_INSTRUCTIONS
        rep lodsb
        jmp SELECTOR_FIRST_OF_CASE:0

; EBP: the vector of this task. An error code is on its stack, if there is one.
resumed:
        mov eax, dr7
        mov [field(DR7)], eax
        xor eax, eax
        mov dr7, eax
        mov [field(VECTOR)], ebp
        cmp esp, AT_MONITOR_STACK
        jne .has_code
        push NO_ERROR_CODE
.has_code:
        pop dword [field(ERROR_CODE)]
        imul eax, ebp, TASK_BYTES
        mov eax, [AT_TASKS + eax]
        mov [field(LAST_TASK)], eax
        mov eax, cr2
        mov [field(CR2)], eax
        mov eax, dr6
        mov [field(DR6)], eax
        push 0                          ; no longer nested
        popfd
        copy_page_entries from
        mov esi, AT_RECORD
        mov edi, [AT_NEXT_CASE]
        mov ecx, RECORD_BYTES / 4
        rep movsd
        mov [AT_NEXT_CASE], edi
        jmp next_case

all_done:
        xchg bx, bx                     ; stops Bochs's debugger
        hlt

gdt:    dw GDT_BYTES - 1
        dd AT_GDT
idt:    dw 8 * EXCEPTIONS + 7
        dd field(IDT)
