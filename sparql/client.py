"""Asking a remote SPARQL endpoint. An answer that shows any sign of being partial is an error."""

import json
import re
import textwrap
import time
from typing import Self
from urllib.parse import urljoin
from urllib.request import Request

import requests
from SPARQLWrapper import JSON, POST, SPARQLWrapper

from sparql import sessions
from sparql.credentials import LOGIN_MEND, check_address, login_for
from sparql.errors import BusyError, DoserError, InputError, QueryError, QueryLimitError
from sparql.terms import Term

Row = dict[str, Term]

ANSWER_SECONDS = 180.0
_MOST_REQUESTS = 8
_TOO_HEAVY = (408, 413, 414, 429, 500, 502, 503, 504)
_TIMEOUT = re.compile(r"\btime(d |-| )?out", re.I)
_QUOTED_BYTES = 1 << 14
_ADDRESS_MEND = (
    "Give the address that takes SPARQL queries; it often ends in /sparql or /query. "
    "If this is a dump, download it and give the file."
)


class RowCapError(QueryLimitError):
    """The server says that it sent no more rows than its cap. They are the first of the answer."""

    def __init__(self, url: str, rows: list[Row]) -> None:
        super().__init__(f"{url}: the server cut its answer at {len(rows):,} rows.")
        self.rows = rows


class Client:
    """Sends one request at a time. A QueryLimitError means that a smaller query may succeed.

    Some servers cut answers with no sign at all: only a count, or a further page, can show that.
    """

    def __init__(self, url: str) -> None:
        check_address(url)
        self.url = url
        self._turn_to(url)
        self._session = sessions.polite_session()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def select(self, query: str) -> list[Row]:
        wrapper = SPARQLWrapper(self.url, returnFormat=JSON, agent=str(self._session.headers["User-Agent"]))
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setQuery(query)
        # SPARQLWrapper words the request but must not send it: it would install a Digest login for the
        # whole process, pass a token on to wherever it is redirected, and drop the query on the way.
        try:
            with self._send(wrapper._createRequest()) as response:
                self._check_status(response)
                return self._rows(response)
        except BusyError as error:
            raise BusyError(f"{self.url}: {error}") from None
        except requests.RequestException as error:
            raise self._broken(error) from None

    def _turn_to(self, url: str) -> None:
        """A login is looked up for each address, and so never follows a redirect to where it is not due."""
        self._target = url
        self._login = login_for(url) if sessions.is_web_address(url) else None
        self._proof = self._login.proof() if self._login else None

    def _send(self, request: Request) -> requests.Response:
        for attempt in range(_MOST_REQUESTS):
            assert isinstance(request.data, bytes)
            response = self._session.post(
                self._target,
                request.data,
                headers=dict(request.header_items()),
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
        if status in (200, 206):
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
        raise kind(f"{answered}{self._quote(response)}. {_ADDRESS_MEND}")

    def _rows(self, response: requests.Response) -> list[Row]:
        headers = response.headers
        # Checked before the body is read, which may be a dump of many gigabytes.
        media_type = headers.get("Content-Type", "").partition(";")[0].strip().lower()
        if not media_type.endswith(("/json", "results+json", "/javascript")):
            what = "an HTML page" if "html" in media_type else media_type or "an unnamed format"
            raise InputError(f"{self.url}: the answer is {what}, not SPARQL results in JSON. {_ADDRESS_MEND}")
        if headers.get("X-SQL-State") == "S1TAT" or "X-SPARQL-Anytime" in headers:
            raise QueryLimitError(f"{self.url}: the server ran out of time, and sent part of its answer.")
        try:
            # Fuseki and QLever append a complaint to an answer that they give up on: then it is no JSON.
            results = json.loads(response.content.decode("utf-8-sig", "surrogateescape"), strict=False)
        except ValueError:
            raise QueryLimitError(f"{self.url}: the answer broke off, as after a timeout.") from None
        try:
            rows = [
                {name: Term.from_json(term) for name, term in row.items()}
                for row in results["results"]["bindings"]
            ]
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError(
                f"{self.url}: the answer is JSON, but not SPARQL results. {_ADDRESS_MEND}"
            ) from None
        cap = headers.get("X-SPARQL-MaxRows", "")
        if cap.isdecimal() and 0 < int(cap) <= len(rows):
            raise RowCapError(self.url, rows)
        if response.status_code == 206:
            raise QueryLimitError(f"{self.url}: the server sent part of its answer (206).")
        return rows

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
