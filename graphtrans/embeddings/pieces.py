"""The pieces that a word shares with others. Training gives each a vector; a word's is their mean."""

from zlib import crc32

_GRAM = 5


def piece_keys(word: str, lemma: str) -> list[int]:
    """Hashes of the lemma, the start, the ending and the letter 5-grams; of a phrase, of its words."""
    if " " in word:
        pieces = [f"={part}" for part in word.split()]
    elif word.isdigit():
        pieces = [f"#{len(word)}"]
    else:
        marked = f"<{word}>"
        grams = [marked[start : start + _GRAM] for start in range(len(marked) - _GRAM + 1)]
        pieces = [f"={lemma}"] * 2 + ([marked[:4], marked[-3:], *grams] if len(word) > 3 else [])
    return [crc32(piece.encode()) for piece in pieces]
