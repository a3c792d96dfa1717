"""Finding mentions in a text, and the entities that each could mean."""
