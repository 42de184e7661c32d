"""Turns the evidence of all methods into one calibrated probability."""
