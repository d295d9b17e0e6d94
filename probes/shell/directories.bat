:: What do MD, CD and RD say when they cannot do as asked?
:: Controls: a directory that is made, entered and removed.
@ECHO OFF
MD NEW
CD NEW
CD
CD..
RD NEW
MD W
MD NONE\NEW
CD NONE
RD W
RD NONE
CD\W
CD C:
RD \W
MD
