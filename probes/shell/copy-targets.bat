:: What does COPY make of each kind of target?
:: Controls: a new name.
@ECHO OFF
CD W
MD SUB
COPY A.TXT NEW.TXT
COPY A.TXT SUB
COPY SUB\A.TXT B.TXT
COPY A.TXT
COPY A.TXT NONE\A.TXT
COPY NONE.TXT C.TXT
COPY A.TXT CON
FOR %%A IN (*.* SUB\*.*) DO ECHO %%A
