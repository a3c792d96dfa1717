"""Behind a proxy: make a request show the caller's address, and the URL that the caller used."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from linker.web.exposure import Exposure


def behind_proxy(application: WSGIApplication, exposure: Exposure) -> WSGIApplication:
    if exposure.public_url:
        application = _at_url(application, exposure.public_url)
    if not exposure.trusted_proxies:
        return application
    forwarded = ProxyFix(application, x_for=1, x_proto=1, x_host=1, x_prefix=1)

    def by_peer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        peer = environ.get("REMOTE_ADDR")
        is_trusted = peer and any(ip_address(peer) in network for network in exposure.trusted_proxies)
        return (forwarded if is_trusted else application)(environ, start_response)

    return by_peer


def _at_url(application: WSGIApplication, url: str) -> WSGIApplication:
    parts = urlsplit(url)
    address = {"wsgi.url_scheme": parts.scheme, "HTTP_HOST": parts.netloc, "SCRIPT_NAME": parts.path}
    return lambda environ, start_response: application(environ | address, start_response)
