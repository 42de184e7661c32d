"""Dictionaries and sheets as files: one module a format. `compiling` decides what they hold."""
