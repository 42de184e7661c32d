"""One module a method; each proposes candidates with their evidence."""
