"""Reading a knowledge base from a SPARQL endpoint."""
