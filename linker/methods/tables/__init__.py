"""Linking the cells of a table together."""
