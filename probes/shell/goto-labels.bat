:: Which label does GOTO go to?
:: Controls: one that matches exactly.
@ECHO OFF
GOTO ONE
ECHO not skipped
:ONE
GOTO :two
:TWO and a remark
ECHO after two
GOTO LONGLABEL2
:LONGLABEL1
ECHO eight characters count
:LONGLABEL2
GOTO NONE
ECHO after a missing label
