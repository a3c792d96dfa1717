"""Downloading one file, so that it can be resumed and is never seen half done."""

import gzip
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests
from urllib3.exceptions import HTTPError

from kb_store.progress import Progress
from sparql.errors import BusyError, DoserError, InputError
from sparql.sessions import CONNECT_SECONDS, root_cause

_STALL_SECONDS = 120
_BLOCK_BYTES = 1 << 16
_MOST_BREAKS = 5
_GZIP_START = b"\x1f\x8b"


def readable_size(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 1000 or unit == "GB":
            break
        size /= 1000
    return f"{size:,.{0 if unit == 'bytes' else 1}f} {unit}"


@contextmanager
def requested(
    session: requests.Session, method: str, url: str, headers: dict[str, str] | None = None
) -> Iterator[requests.Response]:
    try:
        with session.request(
            method,
            url,
            # Sizes and ranges are to count the file's own bytes.
            headers={"Accept-Encoding": "identity", **(headers or {})},
            stream=True,
            timeout=(CONNECT_SECONDS, _STALL_SECONDS),
        ) as response:
            if response.status_code in (404, 410):
                raise InputError(
                    f"{url}: there is no such file. Check the name; if the publisher has moved it, "
                    "give the new place with --mirror."
                )
            # Some servers refuse HEAD, and serve GET all the same.
            if method != "HEAD" and response.status_code not in (200, 206, 416):
                raise DoserError(
                    f"{url}: the server answered {response.status_code}. Try again later, or use --mirror."
                )
            yield response
    except BusyError as error:
        raise BusyError(f"{url}: {error}") from None
    except requests.RequestException as error:
        raise DoserError(
            f"{url}: cannot reach the server ({root_cause(error)}). Check the network, or use --mirror."
        ) from error


@dataclass(frozen=True, slots=True)
class Transfer:
    session: requests.Session
    url: str
    target: Path
    work: Path
    """A folder on the target's file system, where no build looks."""

    @property
    def _part(self) -> Path:
        return self.work / f"{self.target.name}.part"

    @property
    def _origin(self) -> Path:
        return self.work / f"{self.target.name}.origin"

    @property
    def _receipt(self) -> Path:
        return self.work / f"{self.target.name}.size"

    @property
    def was_fetched(self) -> bool:
        """Tell whether the target is as an earlier transfer left it."""
        return self._receipt.exists() and self._receipt.read_text() == str(self.target.stat().st_size)

    @property
    def received(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def size(self) -> int | None:
        with requested(self.session, "HEAD", self.url) as response:
            return _length(response) if response.status_code == 200 else None

    def run(self, progress: Progress) -> None:
        for breaks in range(1, _MOST_BREAKS + 1):
            try:
                encoding = self._receive(progress)
                break
            except HTTPError as error:
                if breaks == _MOST_BREAKS:
                    raise DoserError(
                        f"{self.url}: the download keeps breaking off, now after "
                        f"{readable_size(self.received)}. Run the same command to resume."
                    ) from error
        whole = self._decoded(encoding)
        with whole.open("rb") as file:
            os.fsync(file.fileno())
        if os.path.lexists(self.target):
            raise InputError(f"{self.target} appeared during the download. Move it away, and fetch again.")
        self._receipt.write_text(str(whole.stat().st_size))
        whole.rename(self.target)
        self._part.unlink(missing_ok=True)
        self._origin.unlink()

    def _receive(self, progress: Progress) -> str:
        """Complete the part, and return its Content-Encoding."""
        earlier = self._origin.read_text() if self._origin.exists() else ""
        validator = earlier.partition("\n")[0]
        # The last byte is asked for again, so that a part that is complete is no special case.
        start = max(self.received - 1, 0) if validator else 0
        resume = {"Range": f"bytes={start}-", "If-Range": validator} if start else {}
        with requested(self.session, "GET", self.url, resume) as response:
            if "text/html" in response.headers.get("Content-Type", "") and response.status_code != 416:
                raise InputError(f"{self.url}: the answer is an HTML page, not the file. Check the address.")
            length = _length(response)
            if response.status_code == 200:
                start = 0
            else:
                stated = re.fullmatch(rf"bytes {start}-\d+/(\d+)", response.headers.get("Content-Range", ""))
                length = int(stated[1]) if stated else None
                # A server may honour Range and ignore If-Range.
                if not stated or self._describe(response, length) != earlier:
                    self._part.unlink(missing_ok=True)
                    raise HTTPError("the file has changed")
            step = f"Downloading {self.target.name}" + (f" ({readable_size(length)})" if length else "")
            with self._part.open("ab") as part:
                part.truncate(start)
                self._origin.write_text(self._describe(response, length))
                for block in response.raw.stream(_BLOCK_BYTES, decode_content=False):
                    start += part.write(block)
                    progress(step, start, length)
            if length is not None and start != length:
                raise HTTPError("the file is incomplete")
            return response.headers.get("Content-Encoding", "identity").lower()

    def _describe(self, response: requests.Response, length: int | None) -> str:
        """What must be the same for two answers to be parts of one file: the validator comes first."""
        tag = response.headers.get("ETag", "")
        validator = tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
        return f"{validator}\n{json.dumps([self.url, length, response.headers.get('Content-Encoding')])}"

    def _decoded(self, encoding: str) -> Path:
        """Servers call a .gz file "gzip-encoded", and some compress a file though asked not to."""
        if encoding == "identity":
            return self._part
        plain = self.work / f"{self.target.name}.plain"
        try:
            with gzip.open(self._part) as packed:
                if self.target.suffix == ".gz" and not packed.peek(2).startswith(_GZIP_START):
                    return self._part
                with plain.open("wb") as file:
                    shutil.copyfileobj(packed, file)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            self._part.unlink()
            raise DoserError(
                f"{self.url}: cannot undo the server's {encoding} encoding. Try again, or use --mirror."
            ) from error
        return plain


def _length(response: requests.Response) -> int | None:
    stated = response.headers.get("Content-Length", "")
    return int(stated) if stated.isdecimal() else None
