"""What a linker has stored, and the user's corrections of it."""

from kb_store.versions import Receipt
from linker.stored.results import StoredResults
from sparql.answer import Answer
from sparql.limits import QueryLimits

__all__ = ["Answer", "QueryLimits", "Receipt", "StoredResults"]
