"""Wikimedia's files: XML dumps, SQL tables, site information and Wikidata."""
