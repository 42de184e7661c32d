"""Checks of the arguments that several verbs take."""

from graphtrans_loaders.errors import UsageError
from graphtrans_loaders.limits import MAX_TERM_LENGTH


def check_counts(**options: int | None) -> None:
    for name, count in options.items():
        if count is not None and count < 1:
            raise UsageError(f"--{name} must be 1 or more.")


def check_words(words: list[str]) -> None:
    for word in words:
        if not isinstance(word, str):
            raise UsageError(f"{word!r} is no text. Leave empty cells out, and give numbers as strings.")
        if len(word) > MAX_TERM_LENGTH:
            raise UsageError(f"{word[:30]!r}... is longer than a term may be: {MAX_TERM_LENGTH} characters.")
        if word != word.encode(errors="replace").decode():
            raise UsageError(f"{word!a} is not valid Unicode. Set your terminal to UTF-8.")
