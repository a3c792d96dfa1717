"""Sending requests to one address of another store: its login, its redirects and its refusals."""

import re
import textwrap
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Self
from urllib.parse import urljoin

import requests

from sparql import sessions
from sparql.credentials import LOGIN_MEND, check_address, login_for
from sparql.errors import BusyError, DoserError, InputError, QueryError, QueryLimitError

ANSWER_SECONDS = 180.0
_MOST_REQUESTS = 8
_TOO_HEAVY = (408, 413, 414, 429, 500, 502, 503, 504)
_TIMEOUT = re.compile(r"\btime(d |-| )?out", re.I)
_QUOTED_BYTES = 1 << 14


class Connection:
    """Sends one request at a time. It may send one again, so each must be safe to repeat."""

    address_mend = ""
    """What to tell a user whose address does not take these requests."""
    successes: tuple[int, ...] = (200, 201, 204)

    def __init__(self, url: str) -> None:
        check_address(url)
        self.url = url
        self._turn_to(url)
        self._session = sessions.polite_session()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    @contextmanager
    def _answer_to(self, method: str, body: bytes, headers: Mapping[str, str]) -> Iterator[requests.Response]:
        """Yield a successful response, whose body is yet to be read."""
        try:
            with self._send(method, body, headers) as response:
                self._check_status(response)
                yield response
        except BusyError as error:
            raise BusyError(f"{self.url}: {error}") from None
        except requests.RequestException as error:
            raise self._broken(error) from None

    def _turn_to(self, url: str) -> None:
        """A login is looked up for each address, and so never follows a redirect to where it is not due."""
        self._target = url
        self._login = login_for(url) if sessions.is_web_address(url) else None
        self._proof = self._login.proof() if self._login else None

    def _send(self, method: str, body: bytes, headers: Mapping[str, str]) -> requests.Response:
        for attempt in range(_MOST_REQUESTS):
            response = self._session.request(
                method,
                self._target,
                data=body,
                headers=dict(headers),
                auth=self._proof,
                allow_redirects=False,
                stream=True,
                timeout=(sessions.CONNECT_SECONDS, ANSWER_SECONDS),
            )
            if not self._prepare_to_resend(response, attempt):
                return response
            response.close()
        raise DoserError(f"{self.url}: the server keeps redirecting. Check the address.")

    def _prepare_to_resend(self, response: requests.Response, attempt: int) -> bool:
        if response.is_redirect:
            self._turn_to(urljoin(self._target, response.headers["Location"]))
            return True
        if response.status_code == 401 and self._login and not self._proof:
            self._proof = self._login.proof(response.headers.get("WWW-Authenticate", ""))
            return self._proof is not None
        # To QLever, 429 is a timeout. To others it is a rate limit, which the session has sat out
        # already if the server said for how long.
        if response.status_code == 429 and not _TIMEOUT.search(response.text):
            if "Retry-After" in response.headers or attempt >= 3:
                response.close()
                raise BusyError("the server keeps refusing requests as too many. Run the same command later.")
            time.sleep(sessions.BACKOFF_SECONDS * 2**attempt)
            return True
        return False

    def _check_status(self, response: requests.Response) -> None:
        status = response.status_code
        if status in self.successes:
            return
        answered = f"{self.url}: the server answered {status}"
        if status in (401, 403):
            if self._login:
                raise InputError(
                    f"{answered}, and refused the login. Check the variables {self._login.variables}_*."
                )
            moved = "" if self._target == self.url else f" after a redirect to {self._target.split('?')[0]}"
            raise InputError(f"{answered}{moved}, and may want a login. {LOGIN_MEND}")
        if status in _TOO_HEAVY:
            raise QueryLimitError(f"{answered}{self._quote(response)}.")
        kind = QueryError if status == 400 else InputError
        raise kind(f"{answered}{self._quote(response)}. {self.address_mend}")

    def _quote(self, response: requests.Response) -> str:
        if "html" in response.headers.get("Content-Type", ""):
            return ""
        said = next(response.iter_content(_QUOTED_BYTES), b"").decode(errors="replace")
        said = self._login.masked(said) if self._login else said
        # Virtuoso goes on to repeat the query.
        words = textwrap.shorten(said.partition("SPARQL query:")[0], 240)
        return f" ({''.join(filter(str.isprintable, words))})" if words else ""

    def _broken(self, error: requests.RequestException) -> DoserError:
        cause = sessions.root_cause(error)
        if isinstance(cause, TimeoutError) and not isinstance(error, requests.ConnectTimeout):
            return QueryLimitError(f"{self.url}: no answer came within {ANSWER_SECONDS:g} s.")
        cut_short = (requests.exceptions.ChunkedEncodingError, requests.exceptions.ContentDecodingError)
        if isinstance(error, cut_short) or isinstance(cause, ConnectionResetError):
            return QueryLimitError(f"{self.url}: the connection broke before the answer was complete.")
        return DoserError(
            f"{self.url}: cannot reach the server ({cause}). Check the address and the network."
        )
