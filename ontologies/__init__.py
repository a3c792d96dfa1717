"""Data that ships with DoSeR: its vocabulary, shapes, KB profiles and sample."""
