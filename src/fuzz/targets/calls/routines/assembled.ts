// "npm run interpreter" writes this file. A test assembles the sources again, and compares.

export const ASSEMBLED: unknown = [
  {
    source:
      "; Tells whether a call has changed memory that is not its to write. The copy lies in the 64K after the program's own.\n; With 32-bit addresses, the emulator repeats a string instruction twenty times as fast.\n        cpu 386\nWATCH_START     equ 5Ch                 ; the PSP below this is DOS's\nWATCH_END       equ 0F900h              ; and the stack is above this\nWATCH_COPY      equ 1000h\n\n; Takes the copy, if the program owns that memory. Changes no register and no flag.\nremember:\n        pushf\n        pushad\n        push ds\n        push es\n        mov cx, cs\n        dec cx\n        mov ds, cx\n        mov byte [cs:is_watching], 0\n        cmp word [3], 2 * WATCH_COPY    ; the size in its MCB\n        jb .done\n        inc byte [cs:is_watching]\n        call watch_all\n        a32 rep movsd\n        call watch_bios\n        a32 rep movsd\n.done:  pop es\n        pop ds\n        popad\n        popf\n        ret\n\n; SI: CX bytes that the call was free to write. Changes CX, SI, DI, DS and ES.\nallow:  cmp byte [cs:is_watching], 0\n        je .done\n        call watch_segments\n        mov di, si\n        rep movsb\n.done:  ret\n\n; Gives AL: 1 if the program's memory has changed, and AH: 1 if the BIOS's data has. Changes BX, ECX, ESI, EDI and ES.\nfind_changes:\n        xor ax, ax\n        cmp [cs:is_watching], al\n        je .done\n        call watch_all\n        a32 repe cmpsd\n        je .bios\n        inc ax\n.bios:  call watch_bios\n        mov bx, steady_bios_data\n.range: mov si, [cs:bx]\n        lea di, [si+WATCH_END]\n        mov cx, [cs:bx+2]\n        jcxz .done\n        add bx, 4\n        repe cmpsb\n        je .range\n        inc ah\n.done:  push cs\n        pop ds\n        ret\n\n; These give ECX doublewords at DS:ESI, and their copy at ES:EDI.\nwatch_all:\n        mov esi, WATCH_START\n        mov edi, esi\n        mov ecx, (WATCH_END - WATCH_START) / 4\nwatch_segments:\n        mov [cs:copy_segment], cs\n        add word [cs:copy_segment], WATCH_COPY\n        mov es, [cs:copy_segment]\n        push cs\n        pop ds\n        cld\n        ret\nwatch_bios:\n        mov si, 40h\n        mov ds, si\n        xor esi, esi\n        mov edi, WATCH_END\n        mov ecx, 40h\n        ret\n\nis_watching: db 0\ncopy_segment: dw 0\n; The offset and size of: ports, equipment, memory and shift keys; video mode; video port; reset flag; hard disks;\n; time-outs, keyboard buffer and screen size; and the area for programs.\nsteady_bios_data: dw 0, 19h, 49h, 5, 63h, 2, 72h, 2, 75h, 1, 78h, 0Fh, 0F0h, 10h, 0, 0\n",
    hex: "9c66601e068cc9498ed92ec606ac0000813e0300002072132efe06ac00e85300f36667a5e87000f36667a5071f66619dc32e803eac00007407e8460089f7f3a4c331c02e3806ac007426e82600f36667a7740140e84000bbaf002e8b378dbc00f92e8b4f02e30983c304f3a674ecfec40e1fc366be5c0000006689f766b9293e00002e8c0ead002e8106ad0000102e8e06ad000e1ffcc3be40008ede6631f666bf00f9000066b940000000c3000000000019004900050063000200720002007500010078000f00f000100000000000",
    relocations: [13, 27, 52, 70, 88, 133, 138, 145],
    symbols: {
      remember: 0,
      allow: 49,
      find_changes: 65,
      watch_all: 115,
      watch_segments: 130,
      watch_bios: 151,
      is_watching: 172,
      copy_segment: 173,
      steady_bios_data: 175,
    },
  },
];
