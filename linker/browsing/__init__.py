"""Looking things up in the knowledge base."""
