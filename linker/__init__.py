"""DoSeR links text to an RDF knowledge base. Start with `Linker`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linker.api import Linker
    from linker.building.settings import PRESETS, Settings
    from linker.bulk import link_corpus
    from linker.documents.model import Candidate, Document, Link, LinkedDocument, Mention
    from linker.documents.reading import read_documents
    from linker.documents.tables.model import LinkedTable, Table
    from linker.documents.tables.reading import read_tables
    from linker.documents.tables.writing import to_dataframe, to_rows
    from linker.documents.writing import to_graph, write_documents, write_tables
    from linker.enrichment.running import enrich
    from linker.evaluation.scoring import evaluate
    from linker.studies.running import study
    from linker.upkeep import backup, check, restore
    from sparql.errors import DoserError, InputError

__all__ = [
    "PRESETS",
    "Candidate",
    "Document",
    "DoserError",
    "InputError",
    "Link",
    "LinkedDocument",
    "LinkedTable",
    "Linker",
    "Mention",
    "Settings",
    "Table",
    "backup",
    "check",
    "enrich",
    "evaluate",
    "link_corpus",
    "read_documents",
    "read_tables",
    "restore",
    "study",
    "to_dataframe",
    "to_graph",
    "to_rows",
    "write_documents",
    "write_tables",
]
_HOMES = {
    "linker.api": ("Linker",),
    "linker.building.settings": ("PRESETS", "Settings"),
    "linker.bulk": ("link_corpus",),
    "linker.documents.model": ("Candidate", "Document", "Link", "LinkedDocument", "Mention"),
    "linker.documents.reading": ("read_documents",),
    "linker.documents.tables.model": ("LinkedTable", "Table"),
    "linker.documents.tables.reading": ("read_tables",),
    "linker.documents.tables.writing": ("to_dataframe", "to_rows"),
    "linker.documents.writing": ("to_graph", "write_documents", "write_tables"),
    "linker.enrichment.running": ("enrich",),
    "linker.evaluation.scoring": ("evaluate",),
    "linker.studies.running": ("study",),
    "linker.upkeep": ("backup", "check", "restore"),
    "sparql.errors": ("DoserError", "InputError"),
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `doser --help` does not wait for numpy."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'linker' has no attribute {name!r}")
