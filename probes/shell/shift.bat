:: What does SHIFT do to %0, and past the last parameter?
:: Controls: the parameters before it.
@ECHO OFF
CALL SHOW a b c d e f g h i j k
CALL SHOW a
