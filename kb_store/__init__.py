"""Oxigraph: the knowledge base, what its profile reads from it, and the stored results."""
