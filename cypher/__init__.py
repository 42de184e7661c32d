"""Every query as a whole .cypher file, which runs unchanged on both engines."""
