"""Files in, typed tables out: one module a format. Imports nothing from graphtrans."""

import os

# polars hands freed memory back after half a second, just before the next block of a dump asks for it again.
os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:3000,muzzy_decay_ms:3000")
