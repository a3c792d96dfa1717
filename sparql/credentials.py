"""Logins for remote endpoints. They come from the environment, and each is bound to one address."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from requests import PreparedRequest
from requests.auth import AuthBase, HTTPDigestAuth

from sparql.errors import InputError
from sparql.sessions import is_web_address

LOGIN_MEND = (
    "Set DOSER_LOGIN_URL to the endpoint's address, with DOSER_LOGIN_USER and DOSER_LOGIN_PASSWORD, "
    "or with DOSER_LOGIN_TOKEN."
)
_VARIABLE = re.compile(r"(DOSER_LOGIN(?:_\w+)?)_(?:USER|PASSWORD|TOKEN)")
_SECRET_PARAMETER = re.compile(
    r"token|passw|secret|credential|signature|key$|^(auth\w*|pwd|pass|jwt|sig)$", re.I
)


@dataclass(frozen=True)
class _Authorization(AuthBase):
    value: str = field(repr=False)

    def __call__(self, request: PreparedRequest) -> PreparedRequest:
        request.headers["Authorization"] = self.value
        return request


@dataclass(frozen=True, slots=True)
class Login:
    variables: str
    """What the names of its variables begin with."""
    url: str
    scheme: str
    user: str
    password: str = field(repr=False)
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        name = self.variables
        if not is_web_address(self.url):
            raise InputError(
                f"{name}_URL is not an http or https address. Set it to the endpoint that this login is for."
            )
        if bool(self.token) == bool(self.user) or bool(self.user) != bool(self.password):
            raise InputError(f"Set either {name}_USER and {name}_PASSWORD, or {name}_TOKEN.")
        if not re.fullmatch(r"[!-~]*", self.token):
            raise InputError(f"{name}_TOKEN holds a space, a line break or non-ASCII. Give the token alone.")
        if self.scheme not in ("", "basic", "digest"):
            raise InputError(f"{name}_SCHEME is unknown. Set it to basic or digest, or leave it unset.")

    def covers(self, url: str) -> bool:
        return _place(url).startswith(_place(self.url))

    def proof(self, challenge: str = "") -> AuthBase | None:
        """A password stays here until the user, or the server's WWW-Authenticate, says how to send it."""
        if self.token:
            return _Authorization(f"Bearer {self.token}")
        schemes = self.scheme or challenge.lower()
        if "digest" in schemes:
            return HTTPDigestAuth(self.user, self.password)
        return _Authorization(f"Basic {self._basic}") if "basic" in schemes else None

    def masked(self, text: str) -> str:
        """Servers quote requests in their error pages."""
        for secret in (self.token,) if self.token else (self._basic, self.password):
            text = text.replace(secret, "***")
        return text

    @property
    def _basic(self) -> str:
        return b64encode(os.fsencode(f"{self.user}:{self.password}")).decode()


def login_for(url: str) -> Login | None:
    """Return the login with the longest address that covers `url`."""
    names = {found[1] for name, value in os.environ.items() if value and (found := _VARIABLE.fullmatch(name))}
    logins = [
        Login(
            name,
            *(os.getenv(f"{name}_{part}", "") for part in ("URL", "SCHEME", "USER", "PASSWORD", "TOKEN")),
        )
        for name in sorted(names)
    ]
    return max((each for each in logins if each.covers(url)), key=lambda each: len(each.url), default=None)


def check_address(url: str) -> None:
    """An address is shown and stored, so it may hold no secret. Nor may these messages."""
    if not is_web_address(url):
        raise InputError("The endpoint's address is not valid. Write it like https://example.org/sparql.")
    parts = urlsplit(url)
    if "@" in parts.netloc or any(_SECRET_PARAMETER.search(name) for name, _ in parse_qsl(parts.query)):
        raise InputError(
            f"The address of the endpoint at {parts.hostname} holds a login or an access token. "
            f"Take it out. {LOGIN_MEND}"
        )


def _place(url: str) -> str:
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{parts.hostname}:{port}{parts.path.rstrip('/')}/"
