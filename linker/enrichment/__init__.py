"""Writing a linker's links into the user's own triple store, or to a file."""
