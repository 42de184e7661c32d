"""From the ranker's answers to a dictionary's entries. Start at `entries`."""
