"""How we call other people's servers: under our own name, and with bounded patience."""

from importlib.metadata import version
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from sparql.errors import BusyError

CONNECT_SECONDS = 20
BACKOFF_SECONDS = 2.0
_LONGEST_WAIT_SECONDS = 600


class _Patience(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        seconds = super().parse_retry_after(retry_after)
        if seconds > _LONGEST_WAIT_SECONDS:
            raise BusyError(
                f"the server asks for a long pause (Retry-After: {retry_after}). "
                "Run the same command after it."
            )
        return seconds


def polite_session() -> requests.Session:
    """Its requests are sent again after a passing fault, so each must be safe to repeat."""
    retries = _Patience(
        total=4,
        read=1,
        other=0,
        status_forcelist=(502, 503),
        allowed_methods=None,
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
    )
    session = requests.Session()
    session.headers["User-Agent"] = f"DoSeR/{version('doser')} (entity linker)"
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retries))
    return session


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def root_cause(error: BaseException) -> BaseException:
    """The system's own fault, such as a refused connection, under the libraries' wrappers."""
    # urllib3 passes a broken connection on as its error's last argument.
    while isinstance(inner := error.__cause__ or error.__context__ or (None, *error.args)[-1], BaseException):
        error = inner
    return error
