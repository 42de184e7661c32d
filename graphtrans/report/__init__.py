"""Drawings and HTML."""
