:: What happens when the environment is full?
:: Controls: the first variable fits.
@ECHO OFF
SET A=012345678901234567890123456789012345678901234567890123456789
SET B=%A%
SET C=%A%
SET D=%A%
SET E=%A%
SET F=%A%
SET G=%A%
SET H=%A%
SET I=%A%
SET J=%A%
SET K=%A%
ECHO [%B%]
ECHO [%K%]
