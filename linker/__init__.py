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
    "enrich",
    "evaluate",
    "link_corpus",
    "read_documents",
    "read_tables",
    "study",
    "to_dataframe",
    "to_graph",
    "to_rows",
    "write_documents",
    "write_tables",
]
_HOMES = (
    "sparql.errors",
    "linker.building.settings",
    "linker.documents.model",
    "linker.documents.reading",
    "linker.documents.tables.model",
    "linker.documents.tables.reading",
    "linker.documents.tables.writing",
    "linker.documents.writing",
    "linker.api",
    "linker.bulk",
    "linker.evaluation.scoring",
    "linker.studies.running",
    "linker.enrichment.running",
)


def __getattr__(name: str) -> object:
    """Import on first use, so that `doser --help` does not wait for numpy."""
    if name in __all__:
        for home in map(import_module, _HOMES):
            if hasattr(home, name):
                return getattr(home, name)
    raise AttributeError(f"module 'linker' has no attribute {name!r}")
