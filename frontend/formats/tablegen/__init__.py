"""Makes a dialect file and starter rules from the JSON that `llvm-tblgen --dump-json` prints."""
