"""The `doser` command."""
