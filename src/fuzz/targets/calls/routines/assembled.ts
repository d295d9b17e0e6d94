// "npm run interpreter" writes this file. A test assembles the sources again, and compares.

export const ASSEMBLED: unknown = [
  {
    source:
      '; Sends command BL, for CX bytes at DI, to the character device whose name is the 8 bytes at DX. Gives carry if there is none.\nask_device:\n        mov [device_request+2], bl\n        mov word [device_request+3], 0\n        mov byte [device_request+0Dh], 0\n        mov [device_request+0Eh], di\n        mov [device_request+10h], cs\n        mov [device_request+12h], cx\n        mov ah, 52h\n        int 21h\n        add bx, 22h                     ; NUL, the first of the chain\nnext_device:\n        mov si, dx\n        lea di, [bx+0Ah]\n        mov cx, 8\n        repe cmpsb\n        je device_found\n        les bx, [es:bx]\n        cmp bx, -1\n        jne next_device\n        mov ax, 2\n        stc\n        ret\ndevice_found:\n        mov si, bx\n        push es\n        pop ds\n        push cs\n        pop es\n        mov bx, device_request\n        mov ax, [si+6]\n        call call_device\n        mov ax, [si+8]\n        call call_device\n        push cs\n        pop ds\n        test byte [device_request+4], 80h\n        jnz device_done\n        mov byte [device_request+3], 0  ; only an error has a code\ndevice_done:\n        ret\n; The same, but the request goes to NUL if there is no such device.\nask_device_or_nul:\n        push bx\n        push cx\n        push di\n        call ask_device\n        pop di\n        pop cx\n        pop bx\n        jnc device_done\n        mov dx, nul_device\n        jmp ask_device\nnul_device:\n        db "NUL     "\ncall_device:                            ; at DS:AX\n        mov [cs:device_entry], ax\n        mov [cs:device_entry+2], ds\n        push ds\n        push si\n        call far [cs:device_entry]\n        pop si\n        pop ds\n        ret\ndevice_entry:\n        dd 0\ndevice_request:\n        db 22, 21 dup 0\n',
    hex: "881e9000c70691000000c6069b0000893e9c008c0e9e00890ea000b452cd2183c32289d68d7f0ab90800f3a6740d26c41f83fbff75ecb80200f9c389de061f0e07bb8e008b4406e82d008b4408e827000e1ff6069200807505c606910000c3535157e89bff5f595b73f4ba6f00eb914e554c20202020202ea38a002e8c1e8c001e562eff1e8a005e1fc30000000016000000000000000000000000000000000000000000",
    relocations: [2, 6, 12, 17, 21, 25, 66, 84, 91, 107, 121, 126, 133],
    symbols: {
      ask_device: 0,
      next_device: 34,
      device_found: 59,
      device_done: 94,
      ask_device_or_nul: 95,
      nul_device: 111,
      call_device: 119,
      device_entry: 138,
      device_request: 142,
    },
  },
  {
    source:
      "; Sends command BL, for CX sectors from number SI at DI, to the driver of drive DL (1 is A:). Gives carry if there is none.\nask_disk:\n        mov [disk_request+2], bl\n        mov word [disk_request+3], 0\n        mov [disk_request+0Eh], di\n        mov [disk_request+10h], cs\n        mov [disk_request+12h], cx\n        mov [disk_request+14h], si\n        mov [disk_request+1Ah], si\n        mov ah, 30h\n        int 21h\n        mov si, 12h                     ; the driver's place in a DPB, which moved in DOS 4\n        cmp al, 4\n        sbb si, -1\n        mov ah, 32h\n        int 21h\n        cmp al, 0FFh\n        mov ax, 0Fh\n        cmc\n        jc disk_done\n        mov al, [bx+1]\n        mov [cs:disk_request+1], al     ; the unit\n        mov al, [bx+si+4]\n        mov [cs:disk_request+0Dh], al   ; the media\n        lds si, [bx+si]\n        push cs\n        pop es\n        mov bx, disk_request\n        mov ax, [si+6]\n        call call_disk\n        mov ax, [si+8]\n        call call_disk\n        test byte [cs:disk_request+4], 80h\n        jnz disk_done\n        mov byte [cs:disk_request+3], 0 ; only an error has a code\ndisk_done:\n        push cs\n        pop ds\n        ret\ncall_disk:                              ; at DS:AX\n        mov [cs:disk_entry], ax\n        mov [cs:disk_entry+2], ds\n        push ds\n        push si\n        call far [cs:disk_entry]\n        pop si\n        pop ds\n        ret\ndisk_entry:\n        dd 0\ndisk_request:\n        db 22, 29 dup 0\n",
    hex: "881e8100c70682000000893e8d008c0e8f00890e91008936930089369900b430cd21be12003c0483deffb432cd213cffb80f00f5722f8a47012ea280008a40042ea28c00c5300e07bb7f008b4406e817008b4408e811002ef60683008075062ec6068200000e1fc32ea37b002e8c1e7d001e562eff1e7b005e1fc300000000160000000000000000000000000000000000000000000000000000000000",
    relocations: [2, 6, 12, 16, 20, 24, 28, 59, 66, 73, 90, 98, 106, 111, 118],
    symbols: { ask_disk: 0, disk_done: 101, call_disk: 104, disk_entry: 123, disk_request: 127 },
  },
  {
    source:
      "; ES: a memory block. Marks both ends of each of its paragraphs, up to the 200th. Both routines give carry for a block\n; that is not the program's, and change AX, BX, CX and DI.\nmark_block:\n        call size_of_block\n        jc .done\n        jcxz .done\n.next:  lea ax, [di+0A55Ah]\n        mov [es:di], ax\n        mov [es:di+14], ax\n        add di, 16\n        loop .next\n        clc\n.done:  ret\n\n; Gives BX: how many paragraphs from its start still have their marks.\ncount_marks:\n        xor bx, bx\n        call size_of_block\n        jc .done\n        jcxz .done\n.next:  lea ax, [di+0A55Ah]\n        cmp [es:di], ax\n        jne .end\n        cmp [es:di+14], ax\n        jne .end\n        inc bx\n        add di, 16\n        loop .next\n.end:   clc\n.done:  ret\n\n; Gives CX, and 0 in AX and DI.\nsize_of_block:\n        push ds\n        mov ax, es\n        dec ax\n        mov ds, ax\n        mov cx, [3]\n        cmp cx, 200\n        jbe .owner\n        mov cx, 200\n.owner: mov ax, cs\n        cmp [1], ax\n        pop ds\n        mov ax, 0\n        mov di, ax\n        je .done\n        stc\n.done:  ret\n",
    hex: "e836007213e3118d855aa52689052689450e83c710e2f0f8c331dbe81b007218e3168d855aa5263905750c2639450e75064383c710e2ebf8c31e8cc0488ed88b0e030081f9c8007603b9c8008cc8390601001fb8000089c77401f9c3",
    relocations: [],
    symbols: { mark_block: 0, count_marks: 25, size_of_block: 57 },
  },
  {
    source:
      "; Calls INT 21h while the memory block after the program's own has no mark.\ncall_on_broken_chain:\n        call flip_mark\n        int 21h\nflip_mark:\n        pushf\n        push ax\n        push ds\n        mov ax, cs\n        dec ax\n        mov ds, ax\n        stc\n        adc ax, [3]\n        mov ds, ax\n        not byte [0]\n        pop ds\n        pop ax\n        popf\n        ret\n",
    hex: "e80200cd219c501e8cc8488ed8f9130603008ed8f61600001f589dc3",
    relocations: [],
    symbols: { call_on_broken_chain: 0, flip_mark: 5 },
  },
  {
    source:
      "; AL: a character above 7Fh. Gives it in upper case, by the routine that AH=38h names. Changes AH, BX and DX.\nmap_case:\n        push ax\n        mov dx, country\n        mov ax, 3800h\n        int 21h\n        pop ax\n        jc .done\n        call far [country+12h]\n.done:  ret\n\ncountry: times 34 db 0\n",
    hex: "50ba1100b80038cd21587204ff1e2300c300000000000000000000000000000000000000000000000000000000000000000000",
    relocations: [2, 14],
    symbols: { map_case: 0, country: 17 },
  },
  {
    source:
      "; DL: a drive, with 0 for A:. Gives ES:DI at its current directory structure, or carry. Changes AX, BX and CX.\nfind_cds:\n        mov ax, 3000h\n        int 21h\n        mov cl, 51h                     ; an entry is longer from DOS 4 on\n        cmp al, 4\n        jb .list\n        mov cl, 58h\n.list:  mov ah, 52h\n        int 21h\n        xor ax, ax\n        cmp dl, [es:bx+21h]             ; LASTDRIVE\n        cmc\n        jc .done\n        les di, [es:bx+16h]\n        mov al, cl\n        mul dl\n        add di, ax\n        clc\n.done:  ret\n",
    hex: "b80030cd21b1513c047202b158b452cd2131c0263a5721f5720b26c47f1688c8f6e201c7f8c3",
    relocations: [],
    symbols: { find_cds: 0 },
  },
  {
    source:
      '; Has them answer media checks with BL: FFh is "changed", and 0 is "unknown". Unless BH is 0, their disks are emptied.\nchange_media:\n        mov ax, 0C904h\n        int 2Fh\n        ret\n',
    hex: "b804c9cd2fc3",
    relocations: [],
    symbols: { change_media: 0 },
  },
  {
    source:
      '; Gives in CX how many more files can be open at once, with a table of handles that has room for 250.\ncount_files:\n        push word [32h]\n        push word [34h]\n        push word [36h]\n        mov word [32h], 250\n        mov word [34h], many_handles\n        mov [36h], cs\n        xor cx, cx\nnext_open:\n        mov ax, 3D00h\n        mov dx, null_device\n        int 21h\n        jc all_open\n        inc cx\n        jmp next_open\nall_open:\n        xor bx, bx\nnext_close:\n        mov ah, 3Eh\n        int 21h\n        inc bx\n        cmp bx, cx\n        jb next_close\n        pop word [36h]\n        pop word [34h]\n        pop word [32h]\n        ret\nnull_device:\n        db "NUL", 0\nmany_handles:\n        times 250 db 0FFh\n',
    hex: "ff363200ff363400ff363600c7063200fa00c706340047008c0e360031c9b8003dba4300cd21720341ebf331dbb43ecd214339cb72f78f0636008f0634008f063200c34e554c00ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
    relocations: [22, 34],
    symbols: { count_files: 0, next_open: 30, all_open: 43, next_close: 45, null_device: 67, many_handles: 71 },
  },
  {
    source:
      "; SI: a name of 8 characters. Gives ES:DI at the header of that character device, or carry. Changes AX, BX, CX and DX.\nfind_device:\n        mov ah, 52h\n        int 21h\n        lea di, [bx+22h]                ; NUL is the first\n        mov dx, 100\n        cld\n.header:\n        test byte [es:di+5], 80h\n        jz .next\n        push si\n        push di\n        add di, 0Ah\n        mov cx, 8\n        repe cmpsb\n        pop di\n        pop si\n        je .done\n.next:  les di, [es:di]\n        dec dx\n        jz .none\n        cmp di, -1\n        jne .header\n.none:  xor ax, ax\n        stc\n.done:  ret\n",
    hex: "b452cd218d7f22ba6400fc26f6450580740e565783c70ab90800f3a65f5e740e26c43d4a740583ffff75e031c0f9c3",
    relocations: [],
    symbols: { find_device: 0 },
  },
  {
    source:
      "; DL: a drive, with 0 for A:. Gives ES:DI at its drive parameter block, or carry. ES:SI is what follows the size of a FAT,\n; which is a byte up to DOS 3 and a word from DOS 4 on. All three change AX, BX and CX.\nfind_dpb:\n        call dpb_tail\n        mov ah, 52h\n        int 21h\n        les di, [es:bx]\n        mov cx, 26\n.block: cmp [es:di], dl\n        je dpb_found\n        mov bx, si\n        les di, [es:di+bx+8]\n        cmp di, -1\n        loopne .block\nno_dpb: xor ax, ax\n        stc\n        ret\n\n; The same for the block that AH=32h gives.\nget_dpb:\n        call dpb_tail\n        push dx\n        inc dx\n        mov ah, 32h\n        int 21h\n        pop dx\n        push ds\n        pop es\n        push cs\n        pop ds\n        mov di, bx\n        cmp al, 0\n        jne no_dpb\ndpb_found:\n        add si, di\n        clc\n        ret\n\ndpb_tail:\n        mov ax, 3000h\n        int 21h\n        mov si, 11h\n        cmp al, 4\n        sbb si, 0\n        ret\n",
    hex: "e83600b452cd2126c43fb91a00263815742389f326c4790883ffffe0f031c0f9c3e815005242b432cd215a1e070e1f89df3c0075e801fef8c3b80030cd21be11003c0483de00c3",
    relocations: [],
    symbols: { find_dpb: 0, no_dpb: 29, get_dpb: 33, dpb_found: 53, dpb_tail: 57 },
  },
  {
    source:
      "; The two ways into DOS through the PSP. Both change BX. CL: a function of CP/M.\ncall_five:\n        mov bx, 5\n        call bx\n        ret\n\n; AH: a function of INT 21h.\ncall_dispatcher:\n        push cs\n        mov bx, 50h\n        call bx\n        ret\n",
    hex: "bb0500ffd3c30ebb5000ffd3c3",
    relocations: [],
    symbols: { call_five: 0, call_dispatcher: 6 },
  },
  {
    source:
      "; Has them fail CL requests of command BL (FFh: any) with error BH (FFh: a short count), after SI more bytes or sectors.\nfail_requests:\n        mov ax, 0C901h\n        int 2Fh\n        ret\n",
    hex: "b801c9cd2fc3",
    relocations: [],
    symbols: { fail_requests: 0 },
  },
  {
    source:
      '; Gives in ES:DI the value of the variable whose name and "=" are the CX bytes at DX, or carry.\nfind_variable:\n        mov es, [2Ch]\n        xor di, di\nnext_variable:\n        mov ax, 2\n        cmp byte [es:di], 1\n        jc variable_done\n        mov bx, di\n        mov si, dx\n        push cx\n        repe cmpsb\n        pop cx\n        je variable_done\n        mov di, bx\nskip_variable:\n        inc di\n        cmp byte [es:di-1], 0\n        jne skip_variable\n        jmp next_variable\nvariable_done:\n        ret\n',
    hex: "8e062c0031ffb8020026803d01721689fb89d651f3a659740c89df4726807dff0075f8ebe1c3",
    relocations: [],
    symbols: { find_variable: 0, next_variable: 6, skip_variable: 27, variable_done: 37 },
  },
  {
    source:
      "; Takes INT 21h until the program ends, and counts the calls that come through. Changes AX, BX, DX and ES.\n; With AL 0 the handler jumps on to DOS. With any other it calls DOS, and returns with DOS's flags.\nhook_dos:\n        mov [hook_returns], al\n        mov ax, unhook\n        xchg ax, [0Ah]                  ; DOS goes there when the program has ended\n        mov [unhook_next], ax\n        mov ax, cs\n        xchg ax, [0Ch]\n        mov [unhook_next+2], ax\n        mov ax, 3521h\n        int 21h\n        mov [old_dos], bx\n        mov [old_dos+2], es\n        mov dx, on_dos\n        mov ax, 2521h\n        int 21h\n        ret\n\non_dos: pushf\n        cmp ah, 59h\n        je .pass\n        inc word [cs:hook_calls]\n        cmp byte [cs:hook_returns], 0\n        je .pass\n        popf\n        sti\n        pushf\n        cli\n        call far [cs:old_dos]\n        retf 2\n.pass:  popf\n        jmp far [cs:old_dos]\n\nunhook: push ds\n        mov ds, [cs:hook_zero]\n        push word [cs:old_dos]\n        push word [cs:old_dos+2]\n        pop word [21h*4+2]\n        pop word [21h*4]\n        pop ds\n        jmp far [cs:unhook_next]\n\nhook_calls: dw 0\nhook_returns: db 0\nhook_zero: dw 0\nold_dos: dd 0\nunhook_next: dd 0\n",
    hex: "a27100b8510087060a00a378008cc887060c00a37a00b82135cd21891e74008c067600ba2c00b82125cd21c39c80fc5974192eff066f002e803e710000740c9dfb9cfa2eff1e7400ca02009d2eff2e74001e2e8e1e72002eff3674002eff3676008f0686008f0684001f2eff2e780000000000000000000000000000",
    relocations: [1, 4, 11, 20, 29, 33, 36, 53, 58, 70, 79, 85, 90, 95, 109],
    symbols: {
      hook_dos: 0,
      on_dos: 44,
      unhook: 81,
      hook_calls: 111,
      hook_returns: 113,
      hook_zero: 114,
      old_dos: 116,
      unhook_next: 120,
    },
  },
  {
    source:
      "; Takes INT 28h and the timer until the program ends. Changes AX, BX, DX and ES.\n; A key in idle_key is typed at the first INT 28h after that, or else by the timer.\nhook_idle:\n        mov ah, 34h\n        int 21h\n        mov [in_dos], bx\n        mov [in_dos+2], es\n        mov ax, unhook_idle\n        xchg ax, [0Ah]                  ; DOS goes there when the program has ended\n        mov [unhook_idle_next], ax\n        mov ax, cs\n        xchg ax, [0Ch]\n        mov [unhook_idle_next+2], ax\n        mov ax, 3528h\n        int 21h\n        mov [old_idle], bx\n        mov [old_idle+2], es\n        mov dx, on_idle\n        mov ax, 2528h\n        int 21h\n        mov ax, 351Ch\n        int 21h\n        mov [old_tick], bx\n        mov [old_tick+2], es\n        mov dx, on_tick\n        mov ax, 251Ch\n        int 21h\n        ret\n\n; Notes DOS's two flags, and makes a call, as a resident program may do here.\non_idle:\n        cmp word [cs:idle_key], 0\n        je .pass\n        push ax\n        push bx\n        push es\n        les bx, [cs:in_dos]\n        mov ax, [es:bx-1]\n        mov [cs:idle_seen+2], ax\n        mov ah, 19h\n        int 21h\n        mov [cs:idle_seen+1], al\n        mov byte [cs:idle_seen], 1\n        call type_idle_key\n        pop es\n        pop bx\n        pop ax\n.pass:  jmp far [cs:old_idle]\n\non_tick:\n        cmp word [cs:idle_key], 0\n        je .pass\n        dec word [cs:idle_ticks]\n        jnz .pass\n        push ax\n        call type_idle_key\n        pop ax\n.pass:  jmp far [cs:old_tick]\n\n; Changes AX.\ntype_idle_key:\n        push cx\n        xor cx, cx\n        xchg cx, [cs:idle_key]\n        mov ah, 5\n        int 16h\n        pop cx\n        ret\n\nunhook_idle:\n        push ds\n        mov ds, [cs:idle_zero]\n        push word [cs:old_idle]\n        push word [cs:old_idle+2]\n        pop word [28h*4+2]\n        pop word [28h*4]\n        push word [cs:old_tick]\n        push word [cs:old_tick+2]\n        pop word [1Ch*4+2]\n        pop word [1Ch*4]\n        pop ds\n        jmp far [cs:unhook_idle_next]\n\nidle_key: dw 0\nidle_ticks: dw 0\nidle_seen: db 0, 0, 0, 0                ; whether it was called, the drive, the critical error flag and InDOS\nidle_zero: dw 0\nin_dos: dd 0\nold_idle: dd 0\nold_tick: dd 0\nunhook_idle_next: dd 0\n",
    hex: "b434cd21891edc008c06de00b8a20087060a00a3e8008cc887060c00a3ea00b82835cd21891ee0008c06e200ba4a00b82825cd21b81c35cd21891ee4008c06e600ba7b00b81c25cd21c32e833ed2000074245053062ec41edc00268b47ff2ea3d800b419cd212ea2d7002ec606d60001e82100075b582eff2ee0002e833ed20000740c2eff0ed400750550e80600582eff2ee4005131c92e870ed200b405cd1659c31e2e8e1eda002eff36e0002eff36e2008f06a2008f06a0002eff36e4002eff36e6008f0672008f0670001f2eff2ee8000000000000000000000000000000000000000000000000000000",
    relocations: [
      6, 10, 13, 20, 29, 38, 42, 45, 59, 63, 66, 77, 88, 96, 104, 109, 121, 126, 134, 146, 154, 166, 171, 176, 189, 194,
      208,
    ],
    symbols: {
      hook_idle: 0,
      on_idle: 74,
      on_tick: 123,
      type_idle_key: 148,
      unhook_idle: 162,
      idle_key: 210,
      idle_ticks: 212,
      idle_seen: 214,
      idle_zero: 218,
      in_dos: 220,
      old_idle: 224,
      old_tick: 228,
      unhook_idle_next: 232,
    },
  },
  {
    source:
      "; Gives in ES:DI the last request of command BL to a kit/driver.inc, or carry. BH of those, loaded later, are passed over.\nlast_request:\n        mov ax, 0C905h\n        int 2Fh\n        cmp al, 0FFh\n        mov ax, 2\n        ret\n",
    hex: "b805c9cd2f3cffb80200c3",
    relocations: [],
    symbols: { last_request: 0 },
  },
  {
    source:
      "; Puts BX in DOS's table of lead bytes, as its one range: BL to BH, or none with 0. A driver for double-byte text does\n; that. Gives carry if there is no table. Changes AX and SI.\nset_lead_bytes:\n        push ds\n        mov si, -1\n        mov ax, 6300h\n        int 21h\n        cmp si, -1\n        cmc\n        jc .done\n        mov [si], bx\n        mov word [si+2], 0\n.done:  pop ds\n        mov ax, 0\n        ret\n",
    hex: "1ebeffffb80063cd2183fefff57207891cc7440200001fb80000c3",
    relocations: [],
    symbols: { set_lead_bytes: 0 },
  },
  {
    source:
      "; Gives the list of lists in ES:BX, or carry before DOS 4, where it has no count of buffers.\nlong_list_of_lists:\n        mov ah, 52h\n        int 21h\n        push bx\n        mov ah, 30h\n        int 21h\n        pop bx\n        cmp al, 4\n        mov ax, 1\n        ret\n",
    hex: "b452cd2153b430cd215b3c04b80100c3",
    relocations: [],
    symbols: { long_list_of_lists: 0 },
  },
  {
    source:
      "; Has the devices of kit/driver.inc print each request from now on.\nlog_requests:\n        mov ax, 0C900h\n        int 2Fh\n        ret\n",
    hex: "b800c9cd2fc3",
    relocations: [],
    symbols: { log_requests: 0 },
  },
  {
    source:
      '; Makes CX empty files in the current directory, from FILEAA on. Gives carry if one fails. Changes AX, BX, CX and DX.\nmake_files:\n        mov word [many_name+4], "AA"\n.next:  push cx\n        xor cx, cx\n        mov dx, many_name\n        mov ah, 3Ch\n        int 21h\n        pop cx\n        jc .done\n        mov bx, ax\n        mov ah, 3Eh\n        int 21h\n        inc byte [many_name+5]\n        cmp byte [many_name+5], "Z"\n        jbe .count\n        mov byte [many_name+5], "A"\n        inc byte [many_name+4]\n.count: loop .next\n        clc\n.done:  ret\n\nmany_name: db "FILEAA", 0\n',
    hex: "c706350041415131c9ba3100b43ccd2159721d89c3b43ecd21fe063600803e36005a7609c606360041fe063500e2d7f8c346494c45414100",
    relocations: [2, 10, 27, 31, 38, 43],
    symbols: { make_files: 0, many_name: 49 },
  },
  {
    source:
      '; Walks the memory chain. Gives CX: how many blocks are this program\'s; SI: how many are free, from its own on;\n; DL: the mark of the last; and DH: 1 if that ends where the BIOS says that memory does. Changes AX, BX, DI and ES.\nwalk_mcbs:\n        mov ah, 52h\n        int 21h\n        mov bx, [es:bx-2]\n        xor cx, cx\n        xor si, si\n        mov di, cs\n.block: mov es, bx\n        cmp [es:1], di\n        jne .other\n        inc cx\n.other: cmp bx, di\n        jb .next\n        cmp word [es:1], 0\n        jne .next\n        inc si\n.next:  mov dl, [es:0]\n        stc\n        adc bx, [es:3]\n        jc .end\n        cmp dl, "M"\n        je .block\n.end:   int 12h\n        times 6 shl ax, 1\n        sub ax, bx\n        cmp ax, 2                       ; DOS may keep a paragraph for the link to upper memory\n        mov dh, 0\n        adc dh, dh\n        ret\n',
    hex: "b452cd21268b5ffe31c931f68ccf8ec326393e010075014139fb720926833e010000750146268a160000f926131e0300720580fa4d74d7cd12d1e0d1e0d1e0d1e0d1e0d1e029d883f802b60010f6c3",
    relocations: [],
    symbols: { walk_mcbs: 0 },
  },
  {
    source:
      '; A network redirector that gives drive E: until the program ends. Every name on it is a file of 100 bytes, and every\n; search finds two. It notes what DOS asks at remote_notes, and fails with remote_error unless that is 0.\nREMOTE_DRIVE    equ 4\nREMOTE_SIZE     equ 100\n\n; Gives carry if DOS has no room for the drive. Changes AX, BX, CX, DX, SI, DI and ES.\nstart_redirector:\n        mov ax, 5D06h\n        int 21h\n        mov [cs:sda], si\n        mov [cs:sda+2], ds\n        push cs\n        pop ds\n        jc .none\n        mov ax, 3000h\n        int 21h\n        mov di, 51h * REMOTE_DRIVE\n        cmp al, 4\n        jb .list\n        mov di, 58h * REMOTE_DRIVE\n        mov word [sda_name], 9Eh\n.list:  mov ah, 52h\n        int 21h\n        cmp byte [es:bx+21h], REMOTE_DRIVE\n        ja .free\n.none:  xor ax, ax\n        stc\n        ret\n.free:  les bx, [es:bx+16h]\n        add di, bx\n        test byte [es:di+44h], 0C0h\n        jnz .none\n        mov [remote_cds], di\n        mov [remote_cds+2], es\n        mov word [es:di], "E:"\n        mov word [es:di+2], "\\"\n        mov word [es:di+43h], 0C000h    ; a network drive\n        mov word [es:di+4Fh], 2\n        mov ax, stop_redirector\n        xchg ax, [0Ah]                  ; DOS goes there when the program has ended\n        mov [stop_redirector_next], ax\n        mov ax, cs\n        xchg ax, [0Ch]\n        mov [stop_redirector_next+2], ax\n        mov ax, 352Fh\n        int 21h\n        mov [old_multiplex], bx\n        mov [old_multiplex+2], es\n        mov dx, redirector\n        mov ax, 252Fh\n        int 21h\n        clc\n        ret\n\nstop_redirector:\n        push ds\n        push bx\n        lds bx, [cs:remote_cds]\n        mov word [bx+43h], 0\n        mov ds, [cs:remote_zero]\n        push word [cs:old_multiplex]\n        push word [cs:old_multiplex+2]\n        pop word [2Fh*4+2]\n        pop word [2Fh*4]\n        pop bx\n        pop ds\n        jmp far [cs:stop_redirector_next]\n\n; INT 2Fh. Each routine gets DS:SI at the swappable data area, BP at the saved registers, and the others as DOS set them.\nredirector:\n        cmp ax, 1100h\n        jne .other\n        mov al, 0FFh\n        iret\n.other: push si\n        mov si, remote_functions\n.find:  cmp ax, [cs:si]\n        je .ours\n        add si, 5\n        cmp si, remote_notes\n        jb .find\n        pop si\n        jmp far [cs:old_multiplex]\n.ours:  push ds\n        push bp\n        mov bp, sp\n        sti\n        cld\n        call note_request\n        push word [cs:si+2]\n        lds si, [cs:sda]\n        mov ax, [cs:remote_error]\n        cmp word [bp-2], remote_close\n        je .run\n        or ax, ax\n        jnz .fail\n.run:   call [bp-2]\n        jnc .done\n.fail:  stc\n.done:  mov sp, bp\n        pop bp\n        pop ds\n        pop si\n        retf 2\n\n; SI: the entry of remote_functions. Changes AX and DS.\nnote_request:\n        push bx\n        push cx\n        push si\n        push di\n        push es\n        mov bl, [cs:si+4]\n        push cs\n        pop es\n        mov di, [cs:remote_notes]\n        or di, di\n        jnz .add\n        push ax\n        mov di, remote_notes\n        mov cx, remote_notes_end - remote_notes\n        mov al, 0\n        rep stosb\n        pop ax\n        xor di, di\n.add:   cmp di, 4\n        jae .done\n        mov [cs:remote_asked+di], al\n        inc word [cs:remote_notes]\n        test bl, 4\n        jz .name\n        mov ax, [bp+12]                 ; the word that DOS has pushed\n        mov [cs:remote_word], ax\n.name:  lds si, [cs:sda]\n        add si, [cs:sda_name]\n        mov di, remote_name\n        test bl, 1\n        call .copy\n        add si, 80h\n        mov di, remote_new_name\n        test bl, 2\n        call .copy\n.done:  pop es\n        pop di\n        pop si\n        pop cx\n        pop bx\n        ret\n.copy:  jz .copied\n        push si\n        mov cx, 31\n.byte:  lodsb\n        stosb\n        or al, al\n        loopnz .byte\n        pop si\n.copied:\n        ret\n\nremote_create:\n        mov ax, 2\n        xor si, si\n        jmp remote_fill\nremote_extended_open:\n        mov cx, 1\n        mov ax, 2\n        jmp remote_existing\nremote_open:\n        mov al, [bp+12]\n        mov ah, 0\nremote_existing:\n        mov si, REMOTE_SIZE\nremote_fill:\n        and word [es:di+2], 8000h       ; it is for an FCB\n        or [es:di+2], ax\n        push cx\n        push si\n        push di\n        push cs\n        pop ds\n        add di, 4\n        mov si, remote_sft\n        mov cx, 27h\n        rep movsb\n        pop di\n        pop word [es:di+11h]\n        pop cx\n        push es\n        push di\n        push ss\n        pop ds\n        mov ax, 120Ch                   ; DOS sets the owner\n        int 2Fh\n        pop di\n        pop es\nremote_done:\n        clc\n        ret\n\nremote_close:\n        mov ax, 1208h                   ; DOS counts the handles down\n        int 2Fh\n        cmp ax, 1\n        jne remote_done\n        mov word [es:di], 0\n        ret\n\nremote_read:\n        call note_transfer\n        mov ax, [es:di+11h]\n        sub ax, [es:di+15h]\n        jb .past\n        cmp word [es:di+17h], 0\n        je .within\n.past:  xor ax, ax\n.within:\n        cmp cx, ax\n        jbe .fill\n        mov cx, ax\n.fill:  push cx\n        push di\n        push es\n        les di, [si+0Ch]\n        mov al, "r"\n        rep stosb\n        pop es\n        pop di\n        pop cx\n        add [es:di+15h], cx\n        clc\n        ret\n\nremote_write:\n        call note_transfer\n        jcxz .size\n        lds si, [si+0Ch]\n        lodsb\n        mov [cs:remote_data], al\n.size:  add [es:di+15h], cx\n        mov ax, [es:di+15h]\n        jcxz .set\n        cmp ax, [es:di+11h]\n        jbe remote_done\n.set:   mov [es:di+11h], ax\n        clc\n        ret\n\nnote_transfer:\n        mov [cs:remote_word], cx\n        mov ax, [es:di+15h]\n        mov [cs:remote_position], ax\n        ret\n\nremote_seek:\n        mov ax, dx\n        mov dx, cx\n        add ax, [es:di+11h]\n        adc dx, 0\n        clc\n        ret\n\nremote_attributes:\n        mov ax, 20h\n        xor bx, bx\n        mov di, REMOTE_SIZE\n        ret\n\n; It also asks DOS for the caller\'s registers and for the drive\'s flags, which only a redirector can.\nremote_space:\n        mov ax, 1218h\n        int 2Fh\n        mov al, [si+6]\n        mov [cs:remote_data], al\n        mov ax, REMOTE_DRIVE\n        push ax\n        mov ax, 1217h\n        int 2Fh\n        pop ax\n        mov ax, [si+43h]\n        mov [cs:remote_word], ax\n        mov ax, 0F804h\n        mov bx, 1000\n        mov cx, 512\n        mov dx, 250\n        clc\n        ret\n\nremote_first:\n        push si\n        lds si, [si+0Ch]\n        mov byte [si], 80h + REMOTE_DRIVE\n        mov word [si+0Dh], 0\n        pop si\n        mov ds, [cs:sda+2]\nremote_next:\n        push cx\n        push di\n        push es\n        les di, [si+0Ch]\n        inc word [es:di+0Dh]\n        mov al, [es:di+0Dh]\n        add di, 15h\n        push cs\n        pop ds\n        mov si, remote_entry\n        mov cx, 32\n        rep movsb\n        add [es:di-32+6], al\n        pop es\n        pop di\n        pop cx\n        cmp al, 3\n        cmc\n        mov ax, 12h\n        ret\n\n; AX, the routine, and what to note: 1 the name, 2 the new name, 4 the word on the stack.\n%macro remote 3\n        dw 1100h + %1, %2\n        db %3\n%endmacro\nremote_functions:\n        remote 01h, remote_done, 1      ; remove directory\n        remote 03h, remote_done, 1      ; make directory\n        remote 05h, remote_done, 1      ; change directory\n        remote 06h, remote_close, 0\n        remote 07h, remote_done, 0      ; commit\n        remote 08h, remote_read, 0\n        remote 09h, remote_write, 0\n        remote 0Ah, remote_done, 0      ; lock\n        remote 0Bh, remote_done, 0      ; unlock\n        remote 0Ch, remote_space, 0\n        remote 0Eh, remote_done, 5      ; set attributes\n        remote 0Fh, remote_attributes, 1\n        remote 11h, remote_done, 3      ; rename\n        remote 13h, remote_done, 1      ; delete\n        remote 16h, remote_open, 5\n        remote 17h, remote_create, 5\n        remote 18h, remote_create, 5\n        remote 19h, remote_first, 1\n        remote 1Bh, remote_first, 1\n        remote 1Ch, remote_next, 0\n        remote 1Eh, remote_done, 4      ; AH=5Fh\n        remote 1Fh, remote_done, 4      ; AH=5Eh\n        remote 21h, remote_seek, 0\n        remote 25h, remote_done, 4      ; the printer\'s mode\n        remote 2Eh, remote_extended_open, 1\n\nremote_notes: dw 0                      ; how many requests. A program sets it to 0 to start afresh\nremote_asked: db 0, 0, 0, 0\nremote_word: dw 0\nremote_position: dw 0\nremote_data: db 0\nremote_name: times 32 db 0\nremote_new_name: times 32 db 0\nremote_notes_end:\nremote_error: dw 0\nremote_sft: db 20h                      ; from its attributes on\n        dw 8040h + REMOTE_DRIVE, 0, 0, 0, 6000h, 1A21h\n        db 15 dup 0, "REMOTE  TXT"\nremote_entry: db "REMOTE0 TXT", 20h, 10 dup 0\n        dw 6000h, 1A21h, 0, REMOTE_SIZE, 0\nremote_zero: dw 0\nremote_cds: dd 0\nsda:    dd 0\nsda_name: dw 92h                        ; where it has the first name: later from DOS 4 on\nold_multiplex: dd 0\nstop_redirector_next: dd 0\n',
    hex: "b8065dcd212e8936be032e8c1ec0030e1f7220b80030cd21bf44013c047209bf6001c706c2039e00b452cd2126807f2104770431c0f9c326c45f1601df26f64544c075ef893eba038c06bc0326c705453a26c745025c0026c7454300c026c7454f0200b88d0087060a00a3c8038cc887060c00a3ca03b82f35cd21891ec4038c06c603bab700b82f25cd21f8c31e532ec51eba03c7474300002e8e1eb8032eff36c4032eff36c6038f06be008f06bc005b1f2eff2ec8033d00117503b0ffcf56bea7022e3b04740f83c60581fe240372f25e2eff2ec4031e5589e5fbfce826002eff74022ec536be032ea16f03817efebb01740409c07505ff56fe7301f989ec5d1f5eca020053515657062e8a5c040e072e8b3e240309ff750e50bf2403b94b00b000f3aa5831ff83ff0473362e888526032eff062403f6c30474078b460c2ea32a032ec536be032e0336c203bf2f03f6c301e8130081c68000bf4f03f6c302e80600075f5e595bc3740b56b91f00acaa08c0e0fa5ec3b8020031f6eb10b90100b80200eb058a460cb400be6400268165020080260945025156570e1f83c704be7103b92700f3a45f268f4511590657161fb80c12cd2f5f07f8c3b80812cd2f83f80175f426c7050000c3e84f00268b4511262b4515720726837d1700740231c039c1760289c1515706c47c0cb072f3aa075f5926014d15f8c3e82000e308c5740cac2ea22e0326014d15268b4515e306263b451176a226894511f8c32e890e2a03268b45152ea32c03c389d089ca2603451183d200f8c3b8200031dbbf6400c3b81812cd2f8a44062ea22e03b8040050b81712cd2f588b44432ea32a03b804f8bbe803b90002bafa00f8c356c5740cc60484c7440d00005e2e8e1ec003515706c47c0c26ff450d268a450d83c7150e1fbe9803b92000f3a4260045e6075f593c03f5b81200c30111b901010311b901010511b901010611bb01000711b901000811cb01000911fa01000a11b901000b11b901000c114102000e11b901050f113802011111b901031311b9010116118601051711770105181177010519116c02011b116c02011c117e02001e11b901041f11b9010421112b02002511b901042e117e010100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002044800000000000000060211a00000000000000000000000000000052454d4f5445202054585452454d4f5445302054585420000000000000000000000060211a0000640000000000000000000000000092000000000000000000",
    relocations: [
      8, 13, 36, 70, 74, 100, 107, 116, 125, 129, 132, 146, 156, 161, 166, 181, 193, 205, 213, 231, 235, 240, 276, 284,
      304, 309, 321, 326, 331, 334, 347, 417, 517, 544, 552, 587, 604, 636, 658, 681, 686, 691, 696, 701, 706, 711, 716,
      721, 726, 731, 736, 741, 746, 751, 756, 761, 766, 771, 776, 781, 786, 791, 796, 801,
    ],
    symbols: {
      start_redirector: 0,
      stop_redirector: 141,
      redirector: 183,
      note_request: 262,
      remote_create: 375,
      remote_extended_open: 382,
      remote_open: 390,
      remote_existing: 395,
      remote_fill: 398,
      remote_done: 441,
      remote_close: 443,
      remote_read: 459,
      remote_write: 506,
      note_transfer: 541,
      remote_seek: 555,
      remote_attributes: 568,
      remote_space: 577,
      remote_first: 620,
      remote_next: 638,
      remote_functions: 679,
      remote_notes: 804,
      remote_asked: 806,
      remote_word: 810,
      remote_position: 812,
      remote_data: 814,
      remote_name: 815,
      remote_new_name: 847,
      remote_notes_end: 879,
      remote_error: 879,
      remote_sft: 881,
      remote_entry: 920,
      remote_zero: 952,
      remote_cds: 954,
      sda: 958,
      sda_name: 962,
      old_multiplex: 964,
      stop_redirector_next: 968,
    },
  },
  {
    source:
      '; Has them answer BL polls with "busy".\nset_device_busy:\n        mov ax, 0C903h\n        int 2Fh\n        ret\n',
    hex: "b803c9cd2fc3",
    relocations: [],
    symbols: { set_device_busy: 0 },
  },
  {
    source:
      "; Has them give the text at DX as input.\nset_device_input:\n        mov ax, 0C902h\n        int 2Fh\n        ret\n",
    hex: "b802c9cd2fc3",
    relocations: [],
    symbols: { set_device_input: 0 },
  },
  {
    source:
      "; BX: a handle. Gives ES:DI at its entry in the system file table, or carry. Changes AX, BX, CX and DX.\nfind_sft:\n        cmp bx, [32h]                   ; the size of the PSP's handle table\n        jae .none\n        les di, [34h]\n        mov dl, [es:di+bx]\n        mov dh, 0\n        mov ax, 3000h\n        int 21h\n        mov cx, 35h                     ; an entry is longer from DOS 4 on\n        cmp al, 4\n        jb .first\n        mov cl, 3Bh\n.first: mov ah, 52h\n        int 21h\n        les di, [es:bx+4]\n.block: cmp dx, [es:di+4]\n        jb .found\n        sub dx, [es:di+4]\n        les di, [es:di]\n        cmp di, -1\n        jne .block\n.none:  xor ax, ax\n        stc\n        ret\n.found: mov ax, cx\n        mul dl\n        add di, ax\n        add di, 6\n        clc\n        ret\n",
    hex: "3b1e32007331c43e3400268a11b600b80030cd21b935003c047202b13bb452cd2126c47f04263b55047210262b550426c43d83ffff75ee31c0f9c389c8f6e201c783c706f8c3",
    relocations: [],
    symbols: { find_sft: 0 },
  },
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
