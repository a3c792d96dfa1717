"""The formats in which annotated corpora are published, one a file."""
