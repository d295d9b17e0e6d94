;; The run loop, in place of v86's. It counts every instruction, which is the clock. emulator/README.md has the notation.

;; Runs until the instruction counter reaches $limit or the host is needed, and says why it stopped. It always executes
;; an instruction before it stops at a breakpoint, so the host resumes from one by calling it again.
(func $run_slice (export "run_slice") (param $limit i32) (param $speed i32) (result i32)
  (local $shadowed i32) (local $resume i32) (local $until i32)
  (i32.store (i32.const @STOP) (i32.const 0))
  (i32.store (i32.const @SPEED) (local.get $speed))
  (if (i32.load8_u (i32.const @HALTED))
    (then
      (call $deliver_irq)
      (if (i32.load8_u (i32.const @HALTED)) (then (return (i32.const @STOP_HALTED))))
      (if (call $arrive) (then (return (i32.const @STOP_BREAKPOINT))))))
  (loop $next
    (block $executed
      (if (i32.load (i32.const @REPORTS_STEPS))
        (then (local.set $shadowed (call $interpret_reporting (local.get $limit) (local.get $speed))) (br $executed)))
      (if (call $is_careful)
        (then (local.set $shadowed (call $step_carefully)) (br $executed)))
      (if (i32.load (i32.const @IRQ_WANTED))
        (then (local.set $shadowed (call $interpret (local.get $limit) (i32.const 1))) (br $executed)))
      (local.set $until (local.get $limit))
      (if (i32.lt_u (i32.load (i32.const @COUNTER)) (local.get $resume))
        (then (if (i32.lt_u (local.get $resume) (local.get $limit)) (then (local.set $until (local.get $resume)))))
        (else
          (if (i32.and (i32.eq (local.get $speed) (i32.const @SPEED_COMPILED))
                       (i32.lt_u (i32.load (i32.const @COUNTER)) (local.get $limit)))
            (then
              (call $run_compiled)
              ;; Where one instruction is not compiled, more tend to follow, so the next 1,000 are interpreted.
              (if (i32.load (i32.const @IS_DECLINED))
                (then (local.set $resume (i32.add (i32.load (i32.const @COUNTER)) (i32.const 1000)))))
              ;; The last instruction is not known, so let the interpreter reach a safe point for interrupts.
              (local.set $shadowed (i32.const 1))
              (br $executed)))))
      (local.set $shadowed (call $interpret_fastest (local.get $until) (local.get $speed))))
    (if (i32.load (i32.const @DEFERRED_PAGE_FAULT)) (then (call $raise_deferred)))
    (if (i32.load (i32.const @STOP)) (then (return (i32.load (i32.const @STOP)))))
    (if (i32.load8_u (i32.const @HALTED)) (then (return (i32.const @STOP_HALTED))))
    (if (call $arrive) (then (return (i32.const @STOP_BREAKPOINT))))
    ;; The margin ends a slice even in a loop where every stop falls after a load of SS.
    (br_if $next (i32.and (local.get $shadowed)
      (i32.lt_u (i32.load (i32.const @COUNTER)) (i32.add (local.get $limit) (i32.const 0x40000)))))
    (if (i32.load (i32.const @IRQ_WANTED))
      (then
        (i32.store (i32.const @VECTORED) (i32.const 0))
        (call $deliver_irq)
        (if (i32.load (i32.const @STOP)) (then (return (i32.load (i32.const @STOP)))))
        (if (i32.load (i32.const @VECTORED)) (then (if (call $arrive) (then (return (i32.const @STOP_BREAKPOINT))))))))
    (br_if $next (i32.lt_u (i32.load (i32.const @COUNTER)) (local.get $limit))))
  (i32.const @STOP_SLICE))

;; Tells the host of each instruction before it runs, and stops just where the interpreters would have stopped.
(func $interpret_reporting (param $limit i32) (param $speed i32) (result i32)
  (local $shadowed i32) (local $after i32)
  (loop $next
    (call $call_host (i32.const @HOST_CALL_STEP))
    (if (call $is_careful) (then (return (call $step_carefully))))
    (if (i32.load (i32.const @IRQ_WANTED)) (then (return (call $interpret (local.get $limit) (i32.const 1)))))
    (local.set $after (i32.add (i32.load (i32.const @COUNTER)) (i32.const 1)))
    (local.set $shadowed (call $interpret_fastest (local.get $after) (local.get $speed)))
    (br_if $next (i32.and (i32.lt_u (i32.load (i32.const @COUNTER)) (local.get $limit))
      (i32.eqz (i32.or (i32.load8_u (i32.const @BOUNDARY)) (i32.load (i32.const @STOP)))))))
  (local.get $shadowed))

;; A new import would renumber every function, so this borrows the one by which v86 logs a panic, with a null pointer.
(func $call_host (param $request i32)
  (call $v86.console_log_from_wasm (i32.const 0) (local.get $request)))

;; Picks the copy of our interpreter for the processor's mode, or else v86's. In protected mode only v86's marks for coverage.
(func $interpret_fastest (param $limit i32) (param $speed i32) (result i32)
  (block $plain
    (br_if $plain (i32.eq (local.get $speed) (i32.const @SPEED_PLAIN)))
    (if (i32.and (i32.load8_u (i32.const @PROTECTED_MODE))
                 (i32.eqz (i32.and (i32.load (i32.const @FLAGS)) (i32.const @FLAG_VIRTUAL86))))
      (then
        (br_if $plain (i32.load (i32.const @MARKING)))
        (if (i32.load8_u (i32.const @IS_32)) (then (return (call $interpret_protected_32 (local.get $limit)))))
        (return (call $interpret_protected_16 (local.get $limit)))))
    (br_if $plain (i32.eqz (call $is_common_mode)))
    (if (i32.load (i32.const @MARKING)) (then (return (call $interpret_marking (local.get $limit)))))
    (return (call $interpret_common (local.get $limit))))
  (call $interpret (local.get $limit) (i32.const 0)))

;; Whether real or virtual 8086 mode has nothing left over from protected mode: no 32-bit code or stack, no null ES or DS, and
;; no segment that is read-only or of less than 64 KB. `$interpret_common` never uses FS or GS, so those do not count.
(func $is_common_mode (result i32)
  (if (i32.and (i32.load (i32.const @RESTRICTED_SEGMENTS)) (i32.const 0xf)) (then (return (i32.const 0))))
  (i32.eqz (i32.or (i32.or (i32.load8_u (i32.const @IS_32)) (i32.load8_u (i32.const @IS_STACK_32)))
                   (i32.load (i32.const @SEGMENT_IS_NULL)))))

;; Interprets up to the next far transfer or the like, or one instruction with $once. Unlike v86's own loop it keeps the
;; counter exact, which is the clock. Returns whether interrupts are held back, as they are after a load of SS.
(func $interpret (param $limit i32) (param $once i32) (result i32)
  (local $ip i32) (local $code i32) (local $ram i32) (local $counter i32)
  (local.set $ram (i32.load (i32.const @RAM_POINTER)))
  (i32.store8 (i32.const @BOUNDARY) (local.get $once))
  (loop $next
    (local.set $ip (i32.load (i32.const @IP)))
    (i32.store (i32.const @PREVIOUS_IP) (local.get $ip))
    (if (i32.ne (i32.and (local.get $ip) (i32.const -4096)) (i32.load (i32.const @CODE_PAGE)))
      (then (if (i32.eqz (call $enter_page (local.get $ip))) (then (return (i32.const 0))))))
    (local.set $code (i32.add (local.get $ram) (i32.xor (local.get $ip) (i32.load (i32.const @CODE_PAGE_DELTA)))))
    (i32.store (i32.const @IP) (i32.add (local.get $ip) (i32.const 1)))
    ;; After PUSH CS, a near CALL is a far one.
    (if (i32.eq (i32.load8_u (i32.sub (local.get $code) (i32.const 1))) (i32.const 0x0e))
      (then (i32.store8 (i32.const @BOUNDARY) (i32.const 1))))
    (call $v86.interpreter3run
      (i32.or (i32.load8_u (local.get $code)) (i32.shl (i32.load8_u (i32.const @IS_32)) (i32.const 8))))
    (i32.store (i32.const @COUNTER) (local.tee $counter (i32.add (i32.load (i32.const @COUNTER)) (i32.const 1))))
    (br_if $next (i32.and (i32.eqz (i32.load8_u (i32.const @BOUNDARY))) (i32.lt_u (local.get $counter) (local.get $limit)))))
  (call $loads_ss (local.get $code)))

;; Points the processor's instruction fetch at the page of $ip. Returns 0 if the instruction there is over already: it has
;; faulted, or has run from video memory, or there is no memory there.
(func $enter_page (param $ip i32) (result i32)
  (local $entry i32)
  (local.set $entry (i32.load offset=@TLB (i32.shl (i32.shr_u (local.get $ip) (i32.const 12)) (i32.const 2))))
  ;; Plain RAM that is in the TLB, with no call.
  (if (i32.eq (i32.const @TLB_VALID) (i32.and (local.get $entry) (i32.or (i32.or (i32.const @TLB_VALID) (i32.const @TLB_NOT_RAM))
        (i32.mul (i32.eq (i32.load8_u (i32.const @CPL)) (i32.const 3)) (i32.const @TLB_NO_USER)))))
    (then
      (i32.store (i32.const @CODE_PAGE_DELTA) (i32.xor (local.get $ip)
        (i32.sub (i32.xor (i32.and (local.get $entry) (i32.const -4096)) (local.get $ip)) (i32.load (i32.const @RAM_POINTER)))))
      (i32.store (i32.const @CODE_PAGE) (i32.and (local.get $ip) (i32.const -4096)))
      (return (i32.const 1))))
  (if (i32.eqz (call $map_code_page (local.get $ip))) (then (return (i32.const 0))))
  (if (i32.eqz (call $is_video (call $code_at (local.get $ip)))) (then (return (i32.const 1))))
  (drop (call $execute_one (local.get $ip)))
  (i32.const 0))

(func $map_code_page (param $ip i32) (result i32)
  (local $entry i32) (local $physical i32)
  (if (i32.gt_u (i32.sub (local.get $ip) (i32.load (i32.const @CS_BASE))) (i32.load offset=4 (i32.const @SEGMENT_LIMITS)))
    (then (call $raise (i32.const @VECTOR_PROTECTION) (i32.const 0)))
    (else (local.set $entry
      (call $tlb_entry (local.get $ip) (i32.const 0) (i32.eq (i32.load8_u (i32.const @CPL)) (i32.const 3))))))
  (if (i32.eqz (local.get $entry)) (then (call $count_instruction) (return (i32.const 0))))
  (local.set $physical (call $physical (local.get $entry) (local.get $ip)))
  (if (i32.ge_u (local.get $physical) (i32.const @RAM_BYTES))
    (then (i32.store (i32.const @STOP) (i32.const @STOP_NO_MEMORY)) (return (i32.const 0))))
  (i32.store (i32.const @CODE_PAGE_DELTA) (i32.xor (local.get $physical) (local.get $ip)))
  (i32.store (i32.const @CODE_PAGE) (i32.and (local.get $ip) (i32.const -4096)))
  (i32.const 1))

;; Where the code at $ip is in v86's memory, if its page is the current one.
(func $code_at (param $ip i32) (result i32)
  (i32.add (i32.load (i32.const @RAM_POINTER)) (i32.xor (local.get $ip) (i32.load (i32.const @CODE_PAGE_DELTA)))))

(func $count_instruction
  (i32.store (i32.const @COUNTER) (i32.add (i32.load (i32.const @COUNTER)) (i32.const 1))))

(func $physical (param $entry i32) (param $address i32) (result i32)
  (i32.sub (i32.xor (i32.and (local.get $entry) (i32.const -4096)) (local.get $address))
           (i32.load (i32.const @RAM_POINTER))))

(func $note_gap (param $bit i32)
  (i32.store (i32.const @GAPS) (i32.or (i32.load (i32.const @GAPS)) (local.get $bit))))

;; Whether the instruction at $code is POP SS or MOV SS, behind any segment or size prefixes. One that is too long has
;; faulted instead, and its prefixes may go on for megabytes.
(func $loads_ss (param $code i32) (result i32)
  (local $opcode i32) (local $end i32)
  (local.set $end (i32.add (local.get $code) (i32.const @MAX_INSTRUCTION_BYTES)))
  (loop $prefix
    (if (i32.eq (local.get $code) (local.get $end)) (then (return (i32.const 0))))
    (local.set $opcode (i32.load8_u (local.get $code)))
    (local.set $code (i32.add (local.get $code) (i32.const 1)))
    (br_if $prefix (i32.or (i32.eq (i32.and (local.get $opcode) (i32.const 0xe7)) (i32.const 0x26))
                           (i32.eq (i32.and (local.get $opcode) (i32.const 0xfc)) (i32.const 0x64)))))
  (i32.or (i32.eq (local.get $opcode) (i32.const 0x17))
          (i32.and (i32.eq (local.get $opcode) (i32.const 0x8e))
                   (i32.eq (i32.and (i32.load8_u (local.get $code)) (i32.const 0x38)) (i32.const 0x10)))))

;; One block through v86's own loop, which compiles hot code. The build cuts that loop to a single round.
(func $run_compiled
  (local $ip i32)
  (i32.store (i32.const @IS_DECLINED) (i32.const 0))
  (local.set $ip (i32.load (i32.const @IP)))
  (i32.store (i32.const @PREVIOUS_IP) (local.get $ip))
  (if (i32.ne (i32.and (local.get $ip) (i32.const -4096)) (i32.load (i32.const @CODE_PAGE)))
    (then (if (i32.eqz (call $enter_page (local.get $ip))) (then (return)))))
  (call $set_state_flags)
  (i32.store (i32.const @BLOCKS) (i32.add (i32.load (i32.const @BLOCKS)) (i32.const 1)))
  (i32.store (i32.const @IN_JIT) (i32.const 1))
  (i32.store (i32.const @WAS_INTERPRETED) (i32.const 0))
  (drop (call $v86.main_loop))
  (i32.store (i32.const @IN_JIT) (i32.const 0))
  (if (i32.load (i32.const @WAS_INTERPRETED)) (then (return)))
  (call $forget_undefined_flags)
  (if (i32.eqz (i32.load (i32.const @IS_DECLINED))) (then (return)))
  (if (i32.eqz (call $is_careful)) (then (drop (call $interpret (i32.const 0) (i32.const 1)))))
  ;; The declined instruction may have followed an STI.
  (call $v86.handle_irqs))
