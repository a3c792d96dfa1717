"""Reading knowledge bases as they are published. Each format's reader turns a file into RDF text."""
