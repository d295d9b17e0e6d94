import { afterAll } from "vitest";
import type { OracleOptions } from "../../src/contract/oracle.js";
import type { Request } from "../../src/contract/request.js";
import { createOracle } from "../../src/oracle/create.js";

/** An oracle on the test's own thread, closed after the file's tests. */
export async function testOracle(options: OracleOptions = {}) {
  const oracle = await createOracle({ workers: 0, ...options });
  afterAll(() => oracle.close());
  return oracle;
}

/** The source of a .COM from instructions separated by " / ". */
export function com(instructions: string): string {
  return `org 100h\n${instructions.replaceAll(" / ", "\n")}\n`;
}

/** The same with the probe kit. */
export function probe(instructions: string): string {
  return `%include "probe.inc"\n${instructions.replaceAll(" / ", "\n")}\n`;
}

export function exact(bytes: Iterable<number>): { base64: string } {
  return { base64: Buffer.from([...bytes]).toString("base64") };
}

/** mov ax, 4Cxxh; int 21h */
export function exitsWith(code: number): { base64: string } {
  return exact([0xb8, code, 0x4c, 0xcd, 0x21]);
}

/** A routine that prints AX in hex, and a space, without DOS's file system. */
export const PRINT_AX = `
print_ax: pusha
        mov dx, ax
        mov cx, 4
.digit: rol dx, 4
        mov al, dl
        and al, 0Fh
        cmp al, 10
        sbb al, 69h
        das
        int 29h
        loop .digit
        mov al, ' '
        int 29h
        popa
        ret`;

/** Prints the date, the time, the timer, RDTSC, and sums of the memory, the ports, the CMOS and the coprocessor. */
export const EVERYTHING: Request = {
  source: `
        org 100h
        mov ah, 2Ah
        int 21h
        call print_cx_dx
        mov ah, 2Ch
        int 21h
        call print_cx_dx
        cli
        xor al, al
        out 43h, al
        in al, 40h
        mov ah, al
        in al, 40h
        call print_ax
        rdtsc
        call print_ax

        mov al, 2               ; A20 on
        out 92h, al
        xor ax, ax              ; memory, with the video memory, the ROMs and the high memory area
.segment: mov ds, ax
        call sum_segment
        add ax, 1000h
        jnz .segment
        dec ax
        mov ds, ax
        call sum_segment
        push cs
        pop ds
        call print_sum

        mov byte [gdt + 14h], 10h ; a piece of each 64 KB of extended memory
.extended: mov ah, 87h
        mov cx, 100h
        mov si, gdt
        mov bx, cs
        movzx ebx, bx
        shl ebx, 4
        add ebx, buffer
        mov [gdt + 1Ah], bx
        shr ebx, 16
        mov [gdt + 1Ch], bl
        int 15h
        cli
        call sum_buffer
        inc byte [gdt + 14h]
        jnz .extended
        call print_sum

        xor dx, dx              ; every port below 400h, then the PCI bus, the CMOS, the VGA and its palette
.port:  in al, dx
        call add_al
        inc dx
        cmp dx, 400h
        jb .port
        mov ebx, 80000000h
.pci:   mov dx, 0CF8h
        mov eax, ebx
        out dx, eax
        mov dl, 0FCh
        in eax, dx
        add [sum], eax
        add bx, 4
        test bl, bl
        jnz .pci
        add bh, 7
        jnc .pci
        mov dx, 70h
        call sum_indexed
        mov dx, 3C4h
        call sum_indexed
        mov dx, 3CEh
        call sum_indexed
        mov dx, 3D4h
        call sum_indexed
        mov dx, 3C7h
        xor al, al
        out dx, al
        mov dl, 0C9h
        mov cx, 768
.colour: in al, dx
        call add_al
        loop .colour
        call print_sum

        mov eax, cr4            ; the coprocessor, SSE and the debug and control registers
        add [sum], eax
        or ax, 200h
        mov cr4, eax
        fxsave [buffer]
        call sum_buffer
        mov eax, dr7
        add [sum], eax
        mov eax, cr2
        add [sum], eax
        call print_sum
        sti
        ret

sum_indexed: xor cx, cx
.next:  mov al, cl
        out dx, al
        inc dx
        in al, dx
        dec dx
        call add_al
        inc cl
        jns .next
        ret
add_al: rol dword [sum], 1
        xor [sum], al
        ret
sum_buffer: mov si, buffer
        mov cx, 80h
        jmp sum_words
sum_segment: xor si, si
        mov cx, 4000h
sum_words: mov ebx, [cs:sum]
.next:  rol ebx, 1
        add ebx, [si]
        add si, 4
        loop .next
        mov [cs:sum], ebx
        ret
print_sum: mov cx, [sum + 2]
        mov dx, [sum]
print_cx_dx: mov ax, cx
        call print_ax
        mov ax, dx
        ${PRINT_AX}
sum:    dd 0
gdt:    times 16 db 0
        db 0FFh, 0FFh, 0, 0, 0, 93h, 0, 0
        db 0FFh, 0FFh, 0, 0, 0, 93h, 0, 0
        times 16 db 0
        align 16
buffer: times 512 db 0`,
};
