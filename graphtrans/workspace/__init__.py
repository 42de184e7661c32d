"""The folder that holds a user's data: manifest, parts, atomic changes and the lock."""
