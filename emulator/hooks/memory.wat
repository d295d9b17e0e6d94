;; ROM, the A20 gate, and a WebAssembly memory that a snapshot can put back.

;; Every first write to a page comes through here. One to ROM is sent to the ROM's alias below 4 GB, which reads the same
;; and ignores writes; one to extended memory tells the next restore to put that back too.
(func $new.do_page_walk (param $address i32) (param $write i32) (param $user i32) (param $jit i32) (param $effects i32)
  (result i32)
  (local $entry i32) (local $page i32) (local $slot i32)
  (local.set $entry (call $walk
    (local.get $address) (local.get $write) (local.get $user) (local.get $jit) (local.get $effects)))
  (if (i32.lt_s (i32.load (i32.const @CR0)) (i32.const 0))
    (then (i32.store (i32.const @EXTENDED_TOUCHED) (i32.const 1))))
  (if (i32.eqz (local.get $entry)) (then (return (i32.const 0))))
  (local.set $address (i32.and (local.get $address) (i32.const -4096)))
  (local.set $page (call $physical (local.get $entry) (local.get $address)))
  (if (i32.lt_u (i32.sub (local.get $page) (i32.const @LOW_BYTES)) (i32.sub (i32.const @RAM_BYTES) (i32.const @LOW_BYTES)))
    (then (i32.store (i32.const @EXTENDED_TOUCHED) (i32.const 1))))
  (if (i32.or (i32.eqz (local.get $write)) (i32.ge_u (local.get $page) (i32.const 0x100000)))
    (then (return (local.get $entry))))
  (if (i32.eqz (i32.load8_u offset=@READ_ONLY (i32.shr_u (local.get $page) (i32.const 12))))
    (then (return (local.get $entry))))
  (if (local.get $effects)
    (then
      (local.set $slot (i32.shr_u (local.get $address) (i32.const 10)))
      (i32.store offset=@TLB (local.get $slot) (i32.or (local.get $entry) (i32.const @TLB_READ_ONLY)))))
  (i32.or (i32.or (i32.const @TLB_VALID) (i32.const @TLB_NOT_RAM)) (i32.xor (local.get $address)
    (i32.add (i32.or (local.get $page) (i32.const 0xfff00000)) (i32.load (i32.const @RAM_POINTER))))))

(func $tlb_entry (export "tlb_entry") (param $address i32) (param $write i32) (param $user i32) (result i32)
  (local $entry i32)
  (local.set $entry (i32.load offset=@TLB (i32.shl (i32.shr_u (local.get $address) (i32.const 12)) (i32.const 2))))
  (if (i32.eq (i32.const @TLB_VALID) (i32.and (local.get $entry) (i32.or (i32.const @TLB_VALID)
        (i32.or (i32.mul (local.get $user) (i32.const @TLB_NO_USER)) (i32.mul (local.get $write) (i32.const @TLB_READ_ONLY))))))
    (then (return (local.get $entry))))
  (call $v86.do_page_walk (local.get $address) (local.get $write) (local.get $user) (i32.const 0) (i32.const 1)))

;; v86's walk of the page tables knows nothing of the A20 gate, and takes CR3's cache bits for part of an address. So for
;; as long as it runs, those bits are taken out of CR3 and of the two entries that it will read.
(func $walk (param $address i32) (param $write i32) (param $user i32) (param $jit i32) (param $effects i32) (result i32)
  (local $cr3 i32) (local $gated i32) (local $in_directory i32) (local $in_table i32) (local $entry i32)
  (local.set $gated (local.tee $cr3 (i32.load (i32.const @CR3))))
  (if (i32.lt_s (i32.load (i32.const @CR0)) (i32.const 0))
    (then
      ;; The large pages and the 64-bit entries of later processors.
      (if (i32.and (i32.load (i32.const @CR4)) (i32.const 0x30))
        (then (if (i32.load (i32.const @A20_MASK)) (then (call $note_gap (i32.const @GAP_UNIMPLEMENTED))))))
      (if (i32.eqz (i32.and (i32.load (i32.const @CR4)) (i32.const 0x20)))
        (then
          (i32.store (i32.const @CR3) (local.tee $gated (call $gate_a20 (local.get $cr3))))
          (if (i32.load (i32.const @A20_MASK))
            (then
              (local.set $entry (call $page_entry (local.get $gated) (i32.shr_u (local.get $address) (i32.const 22))))
              (local.set $in_directory (call $hide_a20 (local.get $entry)))
              (local.set $in_table (call $hide_a20
                (call $page_entry (i32.load (local.get $entry)) (i32.shr_u (local.get $address) (i32.const 12)))))))))))
  (local.set $entry (call $old.do_page_walk
    (local.get $address) (local.get $write) (local.get $user) (local.get $jit) (local.get $effects)))
  (if (local.get $in_directory) (then (call $flip_a20 (local.get $in_directory))))
  (if (local.get $in_table) (then (call $flip_a20 (local.get $in_table))))
  ;; A page fault may have switched tasks.
  (if (i32.eq (i32.load (i32.const @CR3)) (local.get $gated)) (then (i32.store (i32.const @CR3) (local.get $cr3))))
  (local.get $entry))

;; Points at an entry of a page table, or at zeros if the table is not in RAM.
(func $page_entry (param $table i32) (param $index i32) (result i32)
  (select
    (i32.add (i32.add (i32.load (i32.const @RAM_POINTER)) (i32.and (local.get $table) (i32.const -4096)))
             (i32.shl (i32.and (local.get $index) (i32.const 0x3ff)) (i32.const 2)))
    (i32.const @ZEROS)
    (i32.lt_u (local.get $table) (i32.const @RAM_BYTES))))

;; Returns $entry if it is present and had to be changed, or else 0.
(func $hide_a20 (param $entry i32) (result i32)
  (if (i32.ne (i32.and (i32.load (local.get $entry)) (i32.const 0x100001)) (i32.const 0x100001))
    (then (return (i32.const 0))))
  (call $flip_a20 (local.get $entry))
  (local.get $entry))

(func $flip_a20 (param $entry i32)
  (i32.store (local.get $entry) (i32.xor (i32.load (local.get $entry)) (i32.const 0x100000))))

(func $gate_a20 (param $address i32) (result i32)
  (i32.and (local.get $address) (i32.xor (i32.load (i32.const @A20_MASK)) (i32.const -4096))))

;; In place of memory.grow: hands out the pages of a memory of fixed size, so that a restore takes them back.
(func $grow (param $pages i32) (result i32)
  (local $first i32)
  (local.set $first (i32.add (i32.load (i32.const @GROWN_PAGES)) (i32.const @INITIAL_PAGES)))
  (if (i32.gt_u (i32.add (local.get $first) (local.get $pages)) (i32.shr_u (i32.const @HEAP_END) (i32.const 16)))
    (then (return (i32.const -1))))
  (i32.store (i32.const @GROWN_PAGES) (i32.add (i32.load (i32.const @GROWN_PAGES)) (local.get $pages)))
  (local.get $first))

;; A trap leaves the stack pointer wherever it was.
(func $reset_stack (export "reset_stack")
  (i32.store (i32.const @IS_ANALYZING) (i32.const 0))
  (global.set $stack_pointer (i32.const @STACK_TOP)))
