:: What does each code of PROMPT print?
:: Controls: plain text.
@ECHO OFF
ECHO ON
@PROMPT plain
REM
@PROMPT $P$G $N$L $B$Q$$
REM
@PROMPT $d$_a$Hb$Zc$
REM
@PROMPT
REM
