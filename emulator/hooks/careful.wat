;; One instruction at a time, with every check: under the trap flag, the debug registers or the alignment check, and in
;; video memory. Neither our interpreter nor compiled code runs then, so they need know nothing of these.

;; Returns whether interrupts are held back.
(func $step_carefully (result i32)
  (local $ip i32) (local $flags i32) (local $shadow i32)
  (if (i32.load (i32.const @DEBUG_PENDING)) (then (call $raise_debug) (return (i32.const 0))))
  (local.set $ip (i32.load (i32.const @IP)))
  (local.set $flags (i32.load (i32.const @FLAGS)))
  (i32.store (i32.const @PREVIOUS_IP) (local.get $ip))
  (i32.store (i32.const @VECTORED) (i32.const 0))
  (if (i32.eqz (i32.and (local.get $flags) (i32.const @FLAG_RESUME)))
    (then
      (call $match_code_breakpoints (local.get $ip))
      (if (i32.load (i32.const @DEBUG_PENDING)) (then (call $raise_debug) (return (i32.const 0))))))
  (i32.store (i32.const @FLAGS) (i32.and (local.get $flags) (i32.xor (i32.const @FLAG_RESUME) (i32.const -1))))
  (if (i32.eqz (call $map_code_page (local.get $ip))) (then (return (i32.const 0))))
  (local.set $shadow (call $execute_one (local.get $ip)))
  (if (i32.load (i32.const @VECTORED)) (then (return (i32.const 0))))
  ;; Of two loads of SS in a row, only the first holds a trap back.
  (if (i32.load (i32.const @DEBUG_HELD)) (then (local.set $shadow (i32.const 0))))
  (call $note_debug (i32.or (i32.load (i32.const @DEBUG_HELD))
    (select (i32.const @DEBUG_STEP) (i32.const 0) (i32.and (local.get $flags) (i32.const @FLAG_TRAP)))))
  (i32.store (i32.const @DEBUG_HELD) (i32.const 0))
  ;; No breakpoint is met on the instruction after a load of SS, nor again on a REP that has more rounds to go.
  (if (i32.or (i32.eq (local.get $shadow) (i32.const 1)) (call $is_repeating (local.get $ip)))
    (then (if (i32.and (i32.load (i32.const @DR7)) (i32.const @DEBUG_ENABLES))
      (then (i32.store (i32.const @FLAGS) (i32.or (i32.load (i32.const @FLAGS)) (i32.const @FLAG_RESUME)))))))
  (if (i32.eq (local.get $shadow) (i32.const 1))
    (then
      (i32.store (i32.const @DEBUG_HELD) (i32.load (i32.const @DEBUG_PENDING)))
      (i32.store (i32.const @DEBUG_PENDING) (i32.const 0))
      (return (i32.const 1))))
  (if (i32.or (i32.eqz (i32.load (i32.const @DEBUG_PENDING))) (i32.load8_u (i32.const @HALTED)))
    (then (return (i32.ne (local.get $shadow) (i32.const 0)))))
  (call $raise_debug)
  (i32.const 0))

;; Runs the instruction at $ip, whose page is the current one, and no other. Returns 1 after a load of SS, 2 after an STI,
;; or else 0.
(func $execute_one (param $ip i32) (result i32)
  (local $code i32) (local $shadow i32) (local $slot i32)
  (call $fetch_video_instruction (local.get $ip))
  (if (i32.load (i32.const @MARKING))
    (then (local.set $slot (call $note_instruction (call $code_at (local.get $ip)) (local.get $ip)))))
  (local.set $code (call $fetch (local.get $ip)))
  (local.set $shadow (call $loads_ss (local.get $code)))
  (i32.store (i32.const @IP) (i32.add (local.get $ip) (i32.const 1)))
  (block $executed
    ;; v86's STI would run the next instruction too.
    (if (i32.eq (i32.load8_u (local.get $code)) (i32.const 0xfb))
      (then (if (call $v86.instr_FB_without_fault)
        (then (local.set $shadow (i32.const 2)) (call $v86.handle_irqs) (br $executed)))))
    (call $execute_checked
      (i32.or (i32.load8_u (local.get $code)) (i32.shl (i32.load8_u (i32.const @IS_32)) (i32.const 8)))
      (local.get $code) (i32.const 0)))
  (if (i32.load (i32.const @MARKING)) (then (call $note_next (local.get $slot) (local.get $ip))))
  (call $count_instruction)
  (i32.store (i32.const @CODE_PAGE) (i32.const -1))
  (i32.store8 (i32.const @BOUNDARY) (i32.const 1))
  (local.get $shadow))

;; Of a pointer into v86's memory.
(func $is_video (param $code i32) (result i32)
  (i32.lt_u (i32.sub (i32.sub (local.get $code) (i32.load (i32.const @RAM_POINTER))) (i32.const 0xa0000)) (i32.const 0x20000)))

;; v86 fetches from the unused RAM behind the video card. This copies the card's bytes there, as far as they are the card's.
(func $fetch_video (param $code i32) (param $bytes i32)
  (loop $next
    (if (i32.and (i32.ne (local.get $bytes) (i32.const 0)) (call $is_video (local.get $code)))
      (then
        (i32.store8 (local.get $code) (call $v86.read8 (i32.sub (local.get $code) (i32.load (i32.const @RAM_POINTER)))))
        (local.set $code (i32.add (local.get $code) (i32.const 1)))
        (local.set $bytes (i32.sub (local.get $bytes) (i32.const 1)))
        (br $next)))))

;; Called on each new value of the flags, where v86 would clear the trap flag.
(func $keep_trap_flag (param $flags i32) (result i32)
  (if (i32.and (local.get $flags)
        (i32.or (i32.const @FLAG_TRAP) (i32.and (i32.load (i32.const @CR0)) (i32.const @CR0_ALIGNMENT_MASK))))
    (then (i32.store8 (i32.const @BOUNDARY) (i32.const 1))))
  (local.get $flags))
