"""Bilingual dictionaries, each format read into one table of entries."""
