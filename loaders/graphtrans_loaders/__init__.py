"""Files in, typed tables out: one module a format. Imports nothing from graphtrans."""
