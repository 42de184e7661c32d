"""The graph: its tables, one small protocol, and the two engines behind it."""
