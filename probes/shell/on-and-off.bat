:: What do BREAK and VERIFY take, and say?
:: Controls: each with no word.
@ECHO OFF
BREAK
BREAK ON
BREAK
break=off
BREAK
BREAK MAYBE
VERIFY
VERIFY ON
VERIFY
VERIFY 1
VOL C:
