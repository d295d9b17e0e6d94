:: What does DIR add to a pattern that is not whole?
:: Controls: a whole name.
@ECHO OFF
D:
DIR A.TXT /W
DIR A /W
DIR A. /W
DIR .TXT /W
DIR NONE
DIR NONE\A
DIR /Y
