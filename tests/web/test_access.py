from urllib.parse import urlsplit

import pytest

from linker.web.app import create_app
from sparql.errors import InputError

OPENREFINE = "http://127.0.0.1:3333"
FRIEND = "https://refine.example"
TOKEN = "open sesame"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PREFLIGHT = {"Access-Control-Request-Method": "DELETE", "Access-Control-Request-Headers": "authorization"}
PREVIEW = "/reconcile/preview?id=http://example.org/kb/Waco"


@pytest.fixture
def guarded(linker):
    return create_app(linker, token=TOKEN, allowed_origins=["HTTPS://Refine.example:443/"]).test_client()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "rebound.example:8000"}, 403),
        ({"Host": "rebound.example:8000", "Origin": "http://rebound.example:8000"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://localhost:8888"}, 403),
        ({"Origin": OPENREFINE, "Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost.other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": ""}, 403),
        ({"Origin": "http://["}, 403),
        ({"Sec-Fetch-Site": "none"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Referer": OPENREFINE + "/"}, 403),
        ({"Referer": "https://other.example/"}, 403),
        ({"X-Forwarded-For": "192.0.2.1"}, 403),
        ({"Forwarded": "for=192.0.2.1"}, 403),
    ],
)
def test_another_sites_page_can_neither_read_nor_write(client, linker, headers, status):
    response = client.post("/nif", data="Waco.", content_type="text/plain", headers=headers)

    assert response.status_code == client.get("/sparql", headers=headers).status_code == status
    assert linker.results.count() == (status == 200)


def test_a_link_from_anywhere_opens_the_page(client):
    assert client.head("/health", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    with client.get("/", headers={"Sec-Fetch-Site": "cross-site"}) as page:
        assert page.status_code == 200


@pytest.mark.parametrize("origin", [OPENREFINE, "http://[::1]:3333"])
def test_another_page_on_loopback_may_only_look_things_up(client, origin):
    opened = open_views(client, headers={"Origin": origin}, refusal=403)

    assert {view.partition(".")[0] for view in opened} == {"reconciliation", "spotlight"}


@pytest.mark.parametrize(("origin", "route"), [(OPENREFINE, "/reconcile"), (FRIEND, "/nif")])
def test_a_welcome_page_may_ask_first_and_read_refusals_too(guarded, origin, route):
    preflight = guarded.options(route, headers={"Origin": origin} | PREFLIGHT)
    refusal = guarded.get(route, headers={"Origin": origin})

    assert (preflight.status_code, refusal.status_code) == (204, 401)
    assert "DELETE" in preflight.access_control_allow_methods
    assert "Authorization" in preflight.access_control_allow_headers
    assert preflight.access_control_allow_origin == refusal.access_control_allow_origin == origin
    assert set(guarded.get("/sparql", headers=BEARER).vary) == {"Accept", "Origin"}


@pytest.mark.parametrize("origin", ["http://refine.example", FRIEND + ":444", "null"])
def test_the_token_does_not_let_a_foreign_page_in(guarded, origin):
    for reply in (
        guarded.options("/nif", headers={"Origin": origin} | PREFLIGHT),
        guarded.get("/sparql", headers={"Origin": origin} | BEARER),
    ):
        assert (reply.status_code, reply.access_control_allow_origin) == (403, None)


def open_views(client, root="", headers=None, refusal=401):
    """The views that answer, by default without the token."""
    views = set()
    for rule in client.application.url_map.iter_rules():
        path = rule.build(dict.fromkeys(rule.arguments, "d2kb") | dict(rule.defaults or {}))[1]
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            with client.open(root + path, method=method, headers=headers) as reply:
                views |= {rule.endpoint} if reply.status_code != refusal else set()
    return views


def test_only_what_holds_nothing_of_the_users_is_served_without_the_token(guarded):
    assert open_views(guarded) == {"health", "page.index", "page.static", "api.description"}
    assert guarded.get("/sparql", headers={"Host": "linker.example"} | BEARER).status_code == 200
    for wrong in ("", "Bearer", "Bearer sésame", f"Basic {TOKEN}"):
        assert guarded.get("/sparql", headers={"Authorization": wrong}).status_code == 401


def test_the_lookup_key_opens_look_ups_and_nothing_else(guarded):
    url = guarded.get("/lookup-urls", headers=BEARER).json["reconciliation"]
    root = urlsplit(url).path.removesuffix("/reconcile")
    opened = open_views(guarded, root) - open_views(guarded)

    assert {view.partition(".")[0] for view in opened} == {"reconciliation", "spotlight"}
    assert guarded.get(url).json["preview"]["url"].startswith(url)
    assert guarded.get(f"/key/{'0' * 32}/reconcile").status_code == 401
    assert guarded.get("/sparql", headers={"Authorization": f"Bearer {root[5:]}"}).status_code == 401


def test_only_the_preview_may_be_framed_and_only_by_welcome_pages(guarded):
    preview = guarded.get(PREVIEW, headers=BEARER)
    table = guarded.post("/table", data="City\nWaco\n", content_type="text/csv", headers=BEARER)
    with guarded.get("/") as page:
        policy = page.content_security_policy

    framers = preview.content_security_policy.frame_ancestors.split()
    assert (preview.status_code, preview.headers.get("X-Frame-Options")) == (200, None)
    assert {FRIEND, "http://127.0.0.1:*"} <= set(framers)
    assert "*" not in framers
    assert (policy.default_src, policy.frame_ancestors) == ("'self'", "'none'")
    assert "unsafe" not in policy.to_header()
    assert (table.headers["Content-Security-Policy"], table.headers["X-Frame-Options"]) == ("sandbox", "DENY")


FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "kb.example", "X-Forwarded-Prefix": "/doser"}


@pytest.mark.parametrize(
    ("options", "root"),
    [
        ({}, "http://localhost/"),
        ({"trusted_proxies": ["192.0.2.0/24", "::1"]}, "http://localhost/"),
        ({"trusted_proxies": ["127.0.0.1"]}, "https://kb.example/doser/"),
        ({"public_url": "https://set.example/a/b/"}, "https://set.example/a/b/"),
        ({"public_url": "https://set.example", "trusted_proxies": ["127.0.0.1"]}, "https://set.example/"),
    ],
)
def test_forwarded_headers_count_only_from_a_named_proxy(linker, options, root):
    client = create_app(linker, token=TOKEN, **options).test_client()
    origin = {"Origin": "/".join(root.split("/")[:3])}

    manifest = client.get("/reconcile", headers=FORWARDED | BEARER | origin).json
    assert manifest["preview"]["url"].startswith(root + "reconcile")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"public_url": "https://kb.example"}, "DOSER_TOKEN"),
        ({"trusted_proxies": ["127.0.0.1"], "token": ""}, "DOSER_TOKEN"),
        ({"trusted_proxies": ["proxy.example"]}, "IP address"),
        ({"public_url": "https://me:hunter2@kb.example"}, "no user name"),
        ({"public_url": "/doser"}, "such as https://"),
        ({"allowed_origins": ["*"]}, "wildcard"),
        ({"allowed_origins": ["null"]}, "scheme, host and port"),
        ({"allowed_origins": ["https://kb.example/page"]}, "no path"),
    ],
)
def test_an_unsafe_or_unclear_setting_is_refused(sample, options, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        create_app(sample, **options)

    assert "hunter2" not in str(refusal.value)
