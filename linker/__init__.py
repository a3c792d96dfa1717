"""DoSeR links text to an RDF knowledge base."""
