"""Metrics, and the cause of each failure."""
