"""Ids such as `MESH:D003920`, and the many IRIs of one thing. The prefixes are in ontologies/."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from kb_store.iris import as_path

OWN_IDS = "urn:doser:id:"
_IRI = re.compile(r"[a-z][a-z0-9+.-]*://|urn:", re.IGNORECASE)
_NAMESPACE_AND_ID = re.compile(r"https?://(.*[/_:])([^/_:]+)/?")
_WIKIPEDIA = re.compile(r"https?://([a-z-]+)\.(?:m\.)?wikipedia\.org/wiki/([^#]+)")
_DBPEDIA = re.compile(r"https?://(?:([a-z-]+)\.)?dbpedia\.org/(?:resource|page)/(.+)")
_YAGO = re.compile(r"https?://yago-knowledge\.org/resource/(?:([a-z]{2})/)?(.+)")
_QUALIFIER = re.compile(r"(?<=\S) \([^()]+\)\Z")
_KEPT_IN_URLS = ";@$!*(),/~:"


@dataclass(frozen=True, slots=True)
class Scheme:
    prefix: str
    iris: tuple[str, ...]
    """Templates with `{id}`, the usual one first."""
    words: frozenset[str]
    """In lower case, what an IRI of someone's own may call the scheme."""


class _Page(NamedTuple):
    language: str
    title: str


class _Registry(NamedTuple):
    by_prefix: dict[str, Scheme]
    by_namespace: dict[str, Scheme]
    titles: dict[str, str]
    bare: list[dict[str, str]]


@cache
def _registry() -> _Registry:
    data: dict[str, Any] = tomllib.loads((files("ontologies") / "identifiers.toml").read_text("utf-8"))
    registry = _Registry({}, {}, data["titles"], data["bare"])
    for prefix in dict.fromkeys([*data["schemes"], *data["obo"]["prefixes"]]):
        entry = data["schemes"].get(prefix, {})
        in_obo = data["obo"]["iris"] if prefix in data["obo"]["prefixes"] else []
        iris = dict.fromkeys(
            template.format(prefix=prefix, lower=prefix.lower(), id="{id}")
            for template in (*in_obo, *entry.get("iris", ()), *data["resolvers"])
        )
        names = [name.lower() for name in (prefix, *entry.get("synonyms", ()))]
        scheme = Scheme(prefix, tuple(iris), frozenset([*names, *entry.get("subjects", ())]))
        registry.by_prefix.update(dict.fromkeys(names, scheme))
        for template in iris:
            registry.by_namespace[template.partition("://")[2].partition("{")[0].lower()] = scheme
    return registry


def is_iri(identifier: str) -> bool:
    """Tell an IRI from a CURIE, though the grammar of IRIs allows both."""
    return _IRI.match(identifier) is not None


def split_iri(iri: str) -> tuple[str, str]:
    """Return the namespace, and the last part without its escapes."""
    iri = iri.removesuffix("/")
    cut = max(iri.rfind("/"), iri.rfind("#"), iri.rfind(":")) + 1
    return iri[:cut], unquote(iri[cut:])


def iri_of(identifier: str) -> str | None:
    """Return the usual IRI of a CURIE; None for an unknown prefix, a bare id or an IRI."""
    prefix, _, local = identifier.partition(":")
    if not (local := local.strip()) or is_iri(identifier):
        return None
    if namespace := _registry().titles.get(prefix.lower()):
        title = unquote(local)
        return page_iri(namespace, capitalised(title) if _WIKIPEDIA.match(namespace + title) else title)
    known = scheme_of(identifier)
    return known[0].iris[0].format(id=as_path(known[1])) if known else None


def own_iri(table: str, identifier: str) -> str:
    """Return the IRI for an id that has none."""
    return f"{OWN_IDS}{table}:{quote(identifier, safe='', errors='replace')}"


def page_iri(namespace: str, title: str) -> str:
    return namespace + as_path(title.replace(" ", "_"))


def title_of(identifier: str) -> str | None:
    """Return the title of the Wikipedia page that a CURIE or IRI stands for, if it does."""
    page = _page(iri_of(identifier) or identifier)
    return page.title.replace("_", " ") if page else None


def without_qualifier(name: str) -> str:
    """Return "Mercury" for "Mercury (planet)"."""
    return _QUALIFIER.sub("", name) if name.endswith(")") else name


def scheme_of(identifier: str) -> tuple[Scheme, str] | None:
    """Return the known scheme of a CURIE or IRI, and the id within it."""
    if found := _NAMESPACE_AND_ID.fullmatch(identifier):
        scheme, local = _registry().by_namespace.get(found[1].lower()), unquote(found[2])
    else:
        prefix, _, local = identifier.partition(":")
        # UMLS and others put their prefix before an id that has it already: HGNC:HGNC:5.
        scheme, local = _registry().by_prefix.get(prefix.lower()), local.removeprefix(f"{prefix}:")
    return (scheme, local.strip()) if scheme and local.strip() else None


def prefix_for(bare_id: str, annotation_type: str) -> str | None:
    """Return the prefix that an id has in annotations of this type."""
    kind = re.sub(r"[\W_]+", "", annotation_type.lower())
    if bare_id[-1:].isdigit() and (scheme := _registry().by_prefix.get(kind)):
        return scheme.prefix
    for rule in _registry().bare:
        if re.fullmatch(rule["ids"], bare_id) and re.fullmatch(rule["types"], kind):
            return rule["prefix"]
    return None


def spellings(identifier: str) -> Iterator[str]:
    """Yield the IRIs under which a KB may hold this id, likeliest first. An IRI itself leads."""
    usual = identifier if is_iri(identifier) else iri_of(identifier)
    if usual is None:
        return
    yield usual
    if page := _page(usual):
        iris = _page_iris(page)
    elif known := scheme_of(identifier):
        local = as_path(known[1])
        iris = [template.format(id=local) for template in known[0].iris]
    else:
        return
    yield from (iri for iri in dict.fromkeys([*iris, *map(_other_protocol, iris)]) if iri != usual)


def _other_protocol(iri: str) -> str:
    return "http" + iri[5:] if iri.startswith("https") else "https" + iri[4:]


def _page(iri: str) -> _Page | None:
    found = _DBPEDIA.match(iri) or _WIKIPEDIA.match(iri) or _YAGO.match(iri)
    if not found:
        return None
    title = unquote(found[2]).replace(" ", "_")
    return _Page(found[1] or "en", capitalised(title) if found.re is _WIKIPEDIA else title)


def capitalised(title: str) -> str:
    """MediaWiki ignores the case of a title's first letter, unless its capital is two letters, as for ß."""
    return first + title[1:] if len(first := title[:1].upper()) == 1 else title


def _page_iris(page: _Page) -> list[str]:
    language, title = page
    host, folder = ("", "") if language == "en" else (f"{language}.", f"{language}/")
    namespaces = (
        f"http://{host}dbpedia.org/resource/",
        f"http://yago-knowledge.org/resource/{folder}",
        f"https://{language}.wikipedia.org/wiki/",
    )
    in_ascii = (quote(title, safe=_KEPT_IN_URLS + more, errors="replace") for more in ("", "&'+="))
    titles = dict.fromkeys([as_path(title), *in_ascii, title])
    return [namespace + spelt for namespace in namespaces for spelt in titles]
