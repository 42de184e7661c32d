"""The verbs that Python users call; they wire the other layers together."""
