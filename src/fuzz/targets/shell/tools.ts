const KIT = '%include "probe.inc"';

/** The programs that a case's lines start, as sources for the kit. */
export const TOOLS = withKit({
  ARGS: `; Prints its command tail, its two FCBs and AX.
mov cl, [80h]
mov ch, 0
inc cx
show_text "T", 81h, cx
show_text "1", 5Ch, 12
show_text "2", 6Ch, 12
show "R", ax
finish`,

  WHO: `; Prints the path under which it was started.
mov es, [2Ch]
xor di, di
next: cmp word [es:di], 0
lea di, [di+1]
jne next
add di, 3
show_text "P", es:di
finish`,

  CODE: `; Exits with the decimal number in its tail.
mov si, 81h
mov bl, 0
next: lodsb
cmp al, 13
je done
sub al, "0"
cmp al, 9
ja next
xchg al, bl
mov ah, 10
mul ah
add bl, al
jmp next
done: dos 4Ch, al=bl`,

  PASS: `; Copies one read of its input to its output, and adds a mark.
dos 3Fh, bx=0, cx=4000h, dx=8000h
mov cx, ax
jc done
jcxz done
dos 40h, bx=1
done: dos 2, dl="#"
finish`,

  STAY: `; Stays resident, with exit code 9.
dos 3109h, dx=40h`,

  WIPE: `; Overwrites the top of memory, where a shell keeps its larger part.
mov ax, [2]
sub ax, 1000h
mov es, ax
xor di, di
mov cx, 8000h
mov ax, 0CCCCh
rep stosw
finish`,

  VIA: `; Has the shell run its tail, through INT 2Eh.
dos 4Ah, bx=1000h
mov si, 80h
int 2Eh
mov ax, 4C00h
int 21h`,

  MARK: `; Gives three files their attributes, and the disk a label.
dos 4301h, cx=1, dx="\\LOCKED.TXT"
dos 4301h, cx=2, dx="\\HIDDEN.DOC"
dos 4301h, cx=4, dx="\\SYSTEM.DOC"
dos 3Ch, cx=8, dx="\\TREE"
jc done
mov bx, ax
dos 3Eh
done: finish`,

  MAKE: `; Writes BIG.DAT, of 72,000 bytes.
mov di, 8000h
mov cx, 18000
fill: mov al, cl
or al, 40h
stosb
loop fill
dos 3Ch, cx=0, dx="BIG.DAT"
jc done
mov bx, ax
%rep 4
dos 40h, cx=18000, dx=8000h
%endrep
done: finish`,

  FILL: `; Fills the disk with \\FILL.DAT.
dos 3Ch, cx=0, dx="\\FILL.DAT"
jc done
mov bx, ax
mov di, 8000h
mov cx, 4000h
mov al, "1"
rep stosb
more: dos 40h, cx=4000h, dx=8000h
jc done
cmp ax, cx
je more
done: finish`,

  NOW: `; Lets the clock tick, and prints the hour, the minute and the tens of the seconds.
times 3 hlt
dos 2Ch
mov al, dh
aam
show "NOW", ch, cl, ah
finish`,

  ABROAD: `; Stays resident, and makes AH=38h give another country's formats. The digit in its tail is the order of a date.
mov al, [82h]
and al, 3
mov [order], al
dos 3521h
mov [old], bx
mov [old+2], es
dos 2521h, dx=hook
dos 3100h, dx=100h
hook: cmp ax, 3800h
jne chain
pushf
call far [cs:old]
push bx
mov bx, dx
push word [cs:order]
pop word [bx]
mov byte [bx+7], "."
mov byte [bx+9], ","
mov byte [bx+11], "."
mov byte [bx+17], 1
pop bx
retf 2
chain: jmp far [cs:old]
old: dd 0
order: dw 0`,

  EXTEND: `; Stays resident, and adds the command NONE by way of INT 2Fh AH=AEh. It prints the line that it gets.
dos 352Fh
mov [old], bx
mov [old+2], es
dos 252Fh, dx=hook
dos 3100h, dx=100h
hook: cmp ah, 0AEh
jne chain
cmp word [si], 4 + ("N" << 8)
jne chain
cmp word [si+2], "ON"
jne chain
cmp al, 0
mov al, 0FFh
je done
mov byte [si], 0
push bx
inc bx
more: inc bx
mov al, [bx]
int 29h
cmp byte [bx], 13
jne more
mov al, 10
int 29h
pop bx
done: iret
chain: jmp far [cs:old]
old: dd 0`,

  ASK: `; Reads a key and then the disk in A:, so that Ctrl-C or a critical error may end it.
dos 8
dos 4Eh, cx=0, dx="A:*.*"
finish`,

  GO: `; Makes D: the current drive.
dos 0Eh, dl=3
finish`,

  STATE: `; Prints the environment, the current directory, DOS's settings and the dates of new files.
mov es, [2Ch]
xor di, di
variable: cmp byte [es:di], 0
je place
show_text "E", es:di
mov al, 0
mov cx, -1
repne scasb
jmp variable
place: dos 19h
show "D", al
dos 47h, dl=4, si=8000h
show_text "D", 8000h
dos 2Ah
push cx
push dx
dos 3300h
dos 54h
pop bx
pop cx
show "S", verify=al, break=dl, date=bx, year=cx
dos 4Eh, cx=6, dx="*.*"
file: jc done
cmp word [98h], 1821h
je old
show_text "F", 9Eh
mov ax, [96h]
and al, 0E0h
show "F", date=[98h], time=ax
old: dos 4Fh
jmp file
done: finish`,
});

function withKit<Name extends string>(bodies: Record<Name, string>): Record<Name, { source: string }> {
  const sources = Object.entries<string>(bodies).map(([name, body]) => [
    name,
    { source: `${body.replace("\n", `\n${KIT}\n`)}\n` },
  ]);
  return Object.fromEntries(sources) as Record<Name, { source: string }>;
}
