:: What does a second shell inherit, and what does it hand back?
:: Controls: the variable in the first.
@ECHO OFF
SET A=one
COMMAND /C INNER
ECHO [%A%]
CD
C:\COMMAND /C C:\X7
IF ERRORLEVEL 7 ECHO the exit code comes back
C:\X0
