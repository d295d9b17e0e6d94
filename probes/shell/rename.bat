:: What does REN do with wildcards, paths and a name that is taken?
:: Controls: a plain new name.
@ECHO OFF
CD W
REN A.TXT C.TXT
REN C.TXT B.TXT
REN *.TXT ?X.*
REN NONE D
REN CX.TXT
REN BX.TXT \MOVED.TXT
FOR %%A IN (*.* \MOVED.*) DO ECHO %%A
