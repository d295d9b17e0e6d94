:: Where does a batch file end?
:: Controls: a last line with its line end.
@ECHO OFF
CALL WHOLE
CALL CUT
CALL MARK
CALL FEEDS
