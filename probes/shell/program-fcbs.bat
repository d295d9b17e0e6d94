:: What do a program's two FCBs and AX hold?
:: Controls: two plain names.
@ECHO OFF
FCBS a.txt b
FCBS c:*.t? q:b
FCBS /x a,b
FCBS w\a toolongname.text
