"""Translate words and build bilingual dictionaries."""
