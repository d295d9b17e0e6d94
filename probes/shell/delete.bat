:: What does DEL remove, and when does it ask?
:: Controls: one file.
@ECHO OFF
CD W
DEL A.TXT
DEL A.TXT
ERASE *.BAK
DEL
DEL SUB <\NO.TXT
FOR %%A IN (*.* SUB\*.*) DO ECHO %%A
DEL SUB\*.* <\YES.TXT
FOR %%A IN (*.* SUB\*.*) DO ECHO %%A
