"""What the reader refuses. Each limit lies well above real use."""

LARGEST_FILE = 2**30  # Bytes.
DEEPEST_BRACKETS = 20_000  # A region is one level, or in generic form two.
DEEPEST_LITERAL = 100  # Types and attributes inside each other.
LONGEST_TYPE = 1_000_000  # Characters, with aliases resolved.
MOST_RESULTS = 100_000  # Of one operation.

# The release whose syntax passes write.
NEWEST_LLVM = 22
