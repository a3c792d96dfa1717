"""Downloading a public knowledge base from its publisher."""

import html
import os
import re
import shutil
from contextlib import ExitStack
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote, urlsplit

import requests

from kb_store.catalogue import publication
from kb_store.progress import Progress, silent
from kb_store.transfer import Transfer, readable_size, requested
from sparql.errors import BusyError, InputError, StorageError
from sparql.locks import locked
from sparql.sessions import is_web_address, polite_session

_WORK = ".fetching"
_LINKED_NAME = re.compile(r"""href=["']?(?:[^"'\s>]*/)?([^"'\s>/]+)""", re.I)


def fetch(
    name: str,
    folder: str | os.PathLike[str] | None = None,
    *,
    mirror: str | None = None,
    progress: Progress = silent,
) -> list[Path]:
    """Download the knowledge base into `folder`, by default one named after it, and return its files.

    Files that are there already are kept. After a failure, the same call resumes.
    """
    entry = publication(name)
    if entry.instructions:
        raise InputError(entry.instructions)
    if mirror is not None and (not is_web_address(mirror) or "@" in urlsplit(mirror).netloc):
        raise InputError(
            "The mirror must be an http or https address with no login. Put a login in ~/.netrc."
        )
    base = (mirror or entry.base).rstrip("/")
    home = Path(name.lower().rpartition(":")[2] if folder is None else folder)
    (home / _WORK).mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(locked(home / _WORK, wait=False))
        except BlockingIOError:
            raise BusyError(f"{home}: another fetch is writing here. Wait for it to end.") from None
        session = held.enter_context(polite_session())
        transfers = [
            Transfer(session, url, home / url.rpartition("/")[2], home / _WORK)
            for file in entry.files
            for url in _addresses(session, f"{base}/{file}")
        ]
        for transfer in _missing(transfers, home, progress):
            transfer.run(progress)
    return [transfer.target for transfer in transfers]


def _addresses(session: requests.Session, pattern: str) -> list[str]:
    folder, _, name = pattern.rpartition("/")
    if "*" not in name:
        return [pattern]
    with requested(session, "GET", f"{folder}/") as index:
        linked = {unquote(html.unescape(link)) for link in _LINKED_NAME.findall(index.text)}
    found = sorted(each for each in linked if fnmatchcase(each, name) and re.fullmatch(r"[\w.-]+", each))
    if not found:
        raise InputError(f"{folder}/ lists no file like {name}. Give a place that does with --mirror.")
    return [f"{folder}/{each}" for each in found]


def _missing(transfers: list[Transfer], home: Path, progress: Progress) -> list[Transfer]:
    """Whatever stands in the way is found here, before hours are spent on the first file."""
    sizes: dict[Transfer, int | None] = {}
    for transfer in transfers:
        target = transfer.target
        if not os.path.lexists(target):
            sizes[transfer] = transfer.size()
        elif target.is_file() and (transfer.was_fetched or target.stat().st_size == transfer.size()):
            progress(f"Keeping {target.name}, which is there already")
        else:
            raise InputError(
                f"{target} is in the way: it was not fetched, and its size is not that of {transfer.url}. "
                "Move it away, or choose another folder."
            )
    needed = sum(max(size - transfer.received, 0) for transfer, size in sizes.items() if size)
    free = shutil.disk_usage(home).free
    if needed > free:
        raise StorageError(
            f"{home}: the download needs {readable_size(needed)}, but only {readable_size(free)} are free. "
            "Free some space, or choose a folder on another disk."
        )
    if sizes:
        unknown = " and more, as the server does not tell every size" if None in sizes.values() else ""
        progress(f"To download: {readable_size(needed)}{unknown}")
    return list(sizes)
