/** The error codes of INT 21h. */
// prettier-ignore
export const ERRORS: Record<number, string> = {
  1: "invalid function", 2: "file not found", 3: "path not found", 4: "too many open files", 5: "access denied",
  6: "invalid handle", 7: "memory blocks destroyed", 8: "insufficient memory", 9: "invalid memory block",
  10: "invalid environment", 11: "invalid format", 12: "invalid access code", 13: "invalid data", 15: "invalid drive",
  16: "current directory", 17: "not same device", 18: "no more files", 19: "write protected", 20: "unknown unit",
  21: "drive not ready", 22: "unknown command", 23: "data error", 24: "bad request length", 25: "seek error",
  26: "unknown media", 27: "sector not found", 28: "out of paper", 29: "write fault", 30: "read fault",
  31: "general failure", 32: "sharing violation", 33: "lock violation", 34: "invalid disk change",
  35: "FCB unavailable", 36: "sharing buffer overflow", 37: "code page mismatch", 38: "out of input",
  39: "disk full", 80: "file exists", 82: "cannot make directory", 83: "fail on INT 24h", 86: "invalid password",
  87: "invalid parameter",
};
