"""The sizes past which input is refused or skipped."""

MAX_LINE_BYTES = 32 * 2**20
"""A page's text, or one line of any file."""

MAX_TERM_LENGTH = 255

MAX_PIVOT_TRANSLATIONS = 1000
"""Of one pivot into one language."""

MAX_DIMENSIONS = 4096
"""Of a word vector."""

MAX_SHEET_BYTES = 256 * 2**20
"""A word list, workbook or document, unpacked. Unlike dumps and corpora, these are read whole."""

MAX_SHEET_LINES = 10_000_000
"""Of such a file; of a workbook, its cells."""

MAX_HEADWORDS = 100
"""Of one entry of a dictionary, since each is paired with every translation."""
