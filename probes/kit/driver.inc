; Device drivers that print what DOS asks of them, and fail on demand. See docs/areas.md.
; A source lists its devices, and ends with end_driver. If it defines DECLINES as a status, its first device does not load.

        cpu 8086
        org 0

; Offsets from a device's header.
ATTRIBUTES      equ 4
NAME            equ 10
UNITS           equ 21
BPB_POINTERS    equ 22
BPB             equ 30

%assign devices 0
%assign largest_sector 0

; character_device "NAME", ATTRIBUTES
%macro character_device 2
        device_header %1, (%2) | 8000h
%endmacro

; block_device ATTRIBUTES [, UNITS (to 4), SECTORS, SECTORS IN A CLUSTER, BYTES IN A SECTOR]: empty RAM disks.
; Kernels put a disk's tables behind its driver, so a file may have one block device, as its last.
%macro block_device 1-5 1, 720, 1, 512
        device_header `\0DISK`, (%1) & 7FFFh
        db %2
        times 4 dw %%bpb
  %%bpb:
        dw %5
        db %4
        dw 1                            ; reserved sectors
        db 2                            ; FATs
        dw 32                           ; root entries
        dw (%3) * ((%3) < 10000h)
        db 0F0h                         ; media
        dw (((%3) / (%4) + 2) * 2 + (%5) - 1) / (%5)
        dw 9, 2                         ; sectors in a track, heads
        dd 0, %3
  %if %5 > largest_sector
    %assign largest_sector %5
  %endif
%endmacro

%macro end_driver 0
device%[devices] equ -1
  %include "kit/logger.inc"
%endmacro

%macro device_header 2
device%[devices]:
  %assign devices devices + 1
        dd device%[devices]
        dw %2, strategy, %%interrupt
  %%name:
        db %1
        times 8 - ($ - %%name) db " "
  %%interrupt:
        call interrupt                  ; its return address tells the device
%endmacro
