"""The limits on a query. Each is far above real use, and a query past one is refused, never cut short."""

MAX_LENGTH = 50_000  # characters: some twenty pasted pages
MAX_CLAUSES = 10_000  # words and phrases
MAX_DEPTH = 32  # brackets inside one another
MAX_PATTERNS = 50  # wildcards, fuzzy words and regular expressions: each may read the whole vocabulary
MAX_PATTERN_LENGTH = 500  # characters of one of them
MAX_EXPANSION = 30_000  # words that one of them may stand for
MAX_REGEX_SECONDS = 5
MAX_FILTER_VALUES = 1_000  # in all the filters of a search
MAX_VALUE_LENGTH = 5_000  # characters of one filter value
MAX_SCANNED = 500_000_000  # characters that are read to find a term without a word
