"""The SPARQL protocol: queries under limits, and their HTTP endpoint."""
