:: Where is a program looked for?
:: Controls: with its whole path.
@ECHO OFF
PATH C:\NONE;C:\ONE\;TWO
C:\TWO\P
P
Q
ONE\Q
CD TWO
P
..\ONE\P
PATH Q:\;C:\ONE
CD \
P
