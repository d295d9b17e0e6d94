:: What does ECHO say of its state, and which lines are echoed?
:: Controls: a line that begins with @.
@ECHO OFF
ECHO
ECHO ON
ECHO
@ECHO hidden
REM shown
ECHO ON and on
ECHO OFF
ECHO off
