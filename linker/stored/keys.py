"""Which key a text file is stored under.

It asks for a key made from its path, so that an edit supersedes it. But its text may be stored already:
the file was moved or copied, came as an upload or an export, or was stored by release 0.3.0.
That document is then shared, and an edit of one file no longer takes it from the others.
"""

from kb_store.journal import Journal
from linker.documents.naming import digest, without_offsets
from linker.stored.editions import series_of


class Keys:
    """For one call: it remembers the texts that the call is about to store."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.shared: set[str] = set()
        self._of_context: dict[str, str] = {}
        self._context_of: dict[str, str] = {}

    def settled(self, key: str, context: str) -> str:
        """A key that is new gives way to the one that holds the same text of the same name."""
        if not (series := series_of(key)):
            return key
        while key in self.shared or self._journal.is_shared(key):
            key = f"{series}{digest(key.encode())}#"
        if key not in self._context_of and self._journal.entry(key) is None:
            holder = self._of_context.get(context) or self._journal.key_of_context(context, series)
            if holder and self._context_of.get(holder, context) == context:  # else this call edits it
                key = holder
                if key != without_offsets(context):  # no edit reaches a key that is made from the text
                    self.shared.add(key)
        self._of_context[context], self._context_of[key] = key, context
        return key
