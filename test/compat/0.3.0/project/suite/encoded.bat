@ECHO caf‚
