;; Breakpoints, at which real-mode code stops, and tracepoints, of which the host is only told.

;; Reports a tracepoint, and gives whether the processor is at a breakpoint.
(func $arrive (result i32)
  (local $marks i32)
  (local.set $marks (call $marks_here))
  (if (i32.and (local.get $marks) (i32.const @MARK_TRACEPOINT))
    (then (call $call_host (i32.const @HOST_CALL_TRACEPOINT))))
  (i32.and (local.get $marks) (i32.const @MARK_BREAKPOINT)))

(func $at_breakpoint (export "at_breakpoint") (result i32)
  (i32.and (call $marks_here) (i32.const @MARK_BREAKPOINT)))

;; The marks of the address, of the vectors that point to it just now, and those that every address has.
(func $marks_here (result i32)
  (local $ip i32) (local $marks i32)
  (local.set $ip (i32.load (i32.const @IP)))
  (if (i32.ge_u (local.get $ip) (i32.const @LOW_BYTES)) (then (return (i32.const 0))))
  (local.set $marks (i32.or (i32.load8_u offset=@BREAKPOINTS (local.get $ip)) (i32.load (i32.const @MARKS_EVERYWHERE))))
  (if (call $is_handler (local.get $ip) (i32.const @WATCHED_VECTORS) (i32.load (i32.const @WATCHED_COUNT)))
    (then (local.set $marks (i32.or (local.get $marks) (i32.const @MARK_BREAKPOINT)))))
  (if (i32.load (i32.const @TRACED_COUNT))
    (then (if (call $is_handler (local.get $ip) (i32.const @TRACED_VECTORS) (i32.load (i32.const @TRACED_COUNT)))
      (then (local.set $marks (i32.or (local.get $marks) (i32.const @MARK_TRACEPOINT)))))))
  (local.get $marks))

;; Whether one of the $left vectors that are listed at $vectors points to $ip.
(func $is_handler (param $ip i32) (param $vectors i32) (param $left i32) (result i32)
  (local $slot i32)
  (loop $next
    (if (local.get $left)
      (then
        (local.set $left (i32.sub (local.get $left) (i32.const 1)))
        (local.set $slot (i32.add (i32.load (i32.const @RAM_POINTER))
                                  (i32.shl (i32.load8_u (i32.add (local.get $vectors) (local.get $left))) (i32.const 2))))
        (br_if $next (i32.ne (local.get $ip)
          (i32.add (i32.load16_u (local.get $slot)) (i32.shl (i32.load16_u offset=2 (local.get $slot)) (i32.const 4)))))
        (return (i32.const 1)))))
  (i32.const 0))
