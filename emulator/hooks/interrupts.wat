;; Interrupts and exceptions.

;; The interrupt controllers are the host's, like the other devices, so their ports go there too.
(func $new.cpu13io_port_read8 (param $port i32) (result i32)
  (call $v86.js13io_port_read8 (local.get $port)))

(func $new.cpu14io_port_write8 (param $port i32) (param $value i32)
  (call $v86.js14io_port_write8 (local.get $port) (local.get $value)))

;; v86 takes interrupts in the middle of instructions and of device code. Here they wait for $deliver_irq.
;; $result is an Option<u8>: whether there is an interrupt, then its vector.
(func $new.pic_acknowledge_irq (param $result i32)
  (if (i32.load (i32.const @DELIVERING))
    (then
      (i32.store8 (local.get $result) (i32.load (i32.const @INTR)))
      (if (i32.load (i32.const @INTR))
        (then (i32.store8 offset=1 (local.get $result) (call $v86.js13io_port_read8 (i32.const @INTERRUPT_ACKNOWLEDGE)))))
      (return)))
  (i32.store8 (local.get $result) (i32.const 0))
  (i32.store (i32.const @IRQ_WANTED) (i32.const 1))
  (i32.store8 (i32.const @BOUNDARY) (i32.const 1)))

(func $deliver_irq
  ;; A debug exception comes first. After HLT it waits for the interrupt that ends the halt.
  (if (i32.load (i32.const @DEBUG_PENDING))
    (then
      (if (i32.and (i32.load (i32.const @INTR)) (i32.shr_u (i32.load (i32.const @FLAGS)) (i32.const 9)))
        (then (i32.store8 (i32.const @HALTED) (i32.const 0))))
      (if (i32.eqz (i32.load8_u (i32.const @HALTED))) (then (call $raise_debug) (return)))))
  (i32.store (i32.const @IRQ_WANTED) (i32.const 0))
  (i32.store (i32.const @DELIVERING) (i32.const 1))
  (call $v86.handle_irqs)
  (i32.store (i32.const @DELIVERING) (i32.const 0)))

;; Notes processor exceptions, and stops at a fault that cannot be delivered, on which v86 would recurse without end.
(func $new.call_interrupt_vector (param $vector i32) (param $software i32) (param $has_code i32) (param $code i32)
  (local $depth i32) (local $real i32) (local $outer i32) (local $is_fault i32)
  (if (i32.and (i32.load (i32.const @DEFERS_PAGE_FAULT)) (i32.eq (local.get $vector) (i32.const @VECTOR_PAGE)))
    (then
      (i32.store (i32.const @DEFERRED_PAGE_FAULT) (i32.add (local.get $code) (i32.const 1)))
      (i32.store (i32.const @VECTORED) (i32.const 1))
      (i32.store8 (i32.const @BOUNDARY) (i32.const 1))
      (return)))
  (local.set $is_fault (i32.eqz (i32.or (local.get $software)
    (i32.and (i32.load (i32.const @DELIVERING)) (i32.eqz (i32.load (i32.const @FAULT_DEPTH)))))))
  ;; Compiled code has met an instruction that it leaves to the interpreter, and has counted it already.
  (if (i32.and (i32.and (local.get $is_fault) (i32.eq (local.get $vector) (i32.const 6)))
               (i32.and (i32.load (i32.const @IN_JIT)) (i32.eqz (i32.load (i32.const @WAS_INTERPRETED)))))
    (then
      (i32.store (i32.const @IS_DECLINED) (i32.const 1))
      (i32.store (i32.const @COUNTER) (i32.sub (i32.load (i32.const @COUNTER)) (i32.const 1)))
      (return)))
  (local.set $outer (i32.load (i32.const @DELIVERED_FAULT)))
  (if (call $is_double_fault (i32.sub (local.get $outer) (i32.const 1)) (local.get $vector))
    (then (local.set $vector (i32.const 8)) (local.set $has_code (i32.const 1)) (local.set $code (i32.const 0))))
  (i32.store (i32.const @DEBUG_PENDING) (i32.const 0))
  (i32.store (i32.const @DEBUG_HELD) (i32.const 0))
  ;; Compiled code does not keep PREVIOUS_IP, to which a fault in the delivery goes back.
  (if (i32.eqz (local.get $software)) (then (i32.store (i32.const @PREVIOUS_IP) (i32.load (i32.const @IP)))))
  (call $forget_undefined_flags)
  (if (i32.load (i32.const @REPORTS_INTERRUPTS))
    (then (call $call_host (i32.or (i32.or (i32.const @HOST_CALL_INTERRUPT) (i32.shl (local.get $vector) (i32.const 8)))
      (i32.shl (select (i32.const 2) (local.get $software)
        (i32.and (i32.load (i32.const @DELIVERING)) (i32.eqz (i32.load (i32.const @FAULT_DEPTH))))) (i32.const 16))))))
  (local.set $depth (i32.load (i32.const @FAULT_DEPTH)))
  (local.set $real (i32.eqz (i32.load8_u (i32.const @PROTECTED_MODE))))
  (i32.store8 (i32.const @BOUNDARY) (i32.const 1))
  (i32.store (i32.const @VECTORED) (i32.const 1))
  (if (i32.eqz (i32.or (local.get $software) (i32.load (i32.const @DELIVERING)))) (then (call $charge_fault)))
  ;; A memory manager takes protection and page faults as routine: under one, only these two are the program's.
  (if (i32.and
        (i32.eqz (i32.or (local.get $software)
          (i32.or (i32.load (i32.const @DELIVERING)) (i32.load (i32.const @EXCEPTION)))))
        (i32.or (local.get $real) (i32.or (i32.eqz (local.get $vector)) (i32.eq (local.get $vector) (i32.const 6)))))
    (then
      (i32.store (i32.const @EXCEPTION) (i32.add (local.get $vector) (i32.const 1)))
      (i32.store (i32.const @EXCEPTION_CS) (i32.load16_u offset=2 (i32.const @SEGMENTS)))
      (i32.store (i32.const @EXCEPTION_IP) (i32.sub (i32.load (i32.const @IP)) (i32.load (i32.const @CS_BASE))))
      (call $call_host (i32.const @HOST_CALL_EXCEPTION))))
  (if (i32.or (i32.ge_u (local.get $depth) (i32.const 4)) (i32.eq (local.get $outer) (i32.const 9)))
    (then (i32.store (i32.const @STOP) (i32.const @STOP_TRIPLE_FAULT)) (return)))
  (i32.store (i32.const @FAULT_DEPTH) (i32.add (local.get $depth) (i32.const 1)))
  (i32.store (i32.const @DELIVERED_FAULT) (i32.mul (local.get $is_fault) (i32.add (local.get $vector) (i32.const 1))))
  ;; The handler of a fault returns with the resume flag, so that a breakpoint on the instruction is not met twice.
  (if (i32.and (i32.gt_u (local.get $is_fault) (local.get $real)) (i32.ne (local.get $vector) (i32.const @VECTOR_DEBUG)))
    (then (i32.store (i32.const @FLAGS) (i32.or (i32.load (i32.const @FLAGS)) (i32.const @FLAG_RESUME)))))
  (call $deliver (local.get $vector) (local.get $software) (local.get $has_code) (local.get $code))
  (i32.store (i32.const @DELIVERED_FAULT) (local.get $outer))
  (i32.store (i32.const @FAULT_DEPTH) (local.get $depth)))

(func $raise_deferred
  (local $code i32)
  (local.set $code (i32.sub (i32.load (i32.const @DEFERRED_PAGE_FAULT)) (i32.const 1)))
  (i32.store (i32.const @DEFERRED_PAGE_FAULT) (i32.const 0))
  (call $raise (i32.const @VECTOR_PAGE) (local.get $code)))

;; Exceptions 10 to 13 during the delivery of 0 or of 10 to 14, and a page fault during that of a page fault.
(func $is_double_fault (param $outer i32) (param $inner i32) (result i32)
  (i32.or
    (i32.and (i32.lt_u (i32.sub (local.get $inner) (i32.const 10)) (i32.const 4))
             (i32.or (i32.eqz (local.get $outer)) (i32.lt_u (i32.sub (local.get $outer) (i32.const 10)) (i32.const 5))))
    (i32.and (i32.eq (local.get $inner) (i32.const 14)) (i32.eq (local.get $outer) (i32.const 14)))))

;; A fault or a trap takes as long as 50 instructions, so a guest that does nothing else soon reaches its time limit.
(func $charge_fault
  (i32.store (i32.const @COUNTER) (i32.add (i32.load (i32.const @COUNTER)) (i32.const 50))))
