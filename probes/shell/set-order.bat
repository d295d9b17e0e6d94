:: Where in the environment does a changed variable go?
:: Controls: the order before the change.
@ECHO OFF
SET PATH=
SET COMSPEC=
SET A=one
SET B=two
SET
SET A=three
SET
