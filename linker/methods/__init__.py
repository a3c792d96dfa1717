"""Ways to choose among candidates. None of them does I/O."""
