"""Deciding which stretches of a text are worth linking."""
