:: What is a program's command tail?
:: Controls: one word.
@ECHO OFF
TAIL a
TAIL
TAIL   a  b
TAIL/a
TAIL,a;b
TAIL "a  b"
TAIL a <NUL b
