"""The sizes past which input is refused or skipped."""

MAX_LINE_BYTES = 32 * 2**20
"""A page's text, or one line of any file."""

MAX_TERM_LENGTH = 255

MAX_PIVOT_TRANSLATIONS = 1000
"""Of one pivot into one language."""

MAX_DIMENSIONS = 4096
"""Of a word vector."""
