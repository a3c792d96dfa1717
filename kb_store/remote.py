"""A SPARQL endpoint as a source: its triples, downloaded into a file."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from kb_store.progress import Progress


@dataclass(frozen=True)
class Endpoint:
    url: str
    classes: tuple[str, ...] = ()
    graphs: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        parts = urlsplit(self.url)
        return f"{parts.hostname}{parts.path}".strip("/").replace("/", "-")


def download(endpoint: Endpoint, folder: Path, progress: Progress) -> Path:
    """Return a complete N-Triples file in `folder`. After a failure, the same call resumes."""
    raise NotImplementedError
