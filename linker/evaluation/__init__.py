"""Scoring a linker against annotated documents, and saying why it errs."""
