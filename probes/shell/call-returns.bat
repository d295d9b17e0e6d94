:: Does a batch file go on after it has started another?
:: Controls: with CALL.
@ECHO OFF
CALL INNER one
ECHO after CALL
FOR %%A IN (two three) DO CALL INNER %%A
CALL ECHO an internal command
INNER four
ECHO after no CALL
