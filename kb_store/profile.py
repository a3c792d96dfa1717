"""A profile says which SPARQL yields a knowledge base's names, descriptions, types and relations."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pyoxigraph import NamedNode

from kb_store.profile_checks import check_layout, check_names, check_query, compiled

NAME_ROLES = ("label", "alias", "title", "related")
TEXT_ROLES = (*NAME_ROLES, "anchor", "description", "qualifier")
PAIR_ROLES = ("type", "superclass", "identity", "redirect", "disambiguation", "relation", "class")
LITERAL_ROLES = (*TEXT_ROLES, "popularity")
ROLES = (*LITERAL_ROLES, *PAIR_ROLES, "excluded", "ignored")


@dataclass(frozen=True, slots=True)
class Selection:
    """One query. Its rows are (?entity, ?value, ?source), and the source may be unbound."""

    role: str
    name: str
    query: str
    predicate: str = ""
    """Its IRI, if the query reads one alone."""
    graph: NamedNode | None = None
    """The source of all its rows, if the query reads one alone."""
    triples: int = 0
    """How many it reads, if that is known."""

    @classmethod
    def of(cls, role: str, name: str, pattern: str, prologue: str = "") -> Self:
        tests = dict.fromkeys(LITERAL_ROLES, "isLiteral(?value)") | {"excluded": "true"}
        where = f"{{ {pattern}\n}} FILTER({tests.get(role, 'isIRI(?value)')})"
        return cls(role, name, f"{prologue}SELECT ?entity ?value ?source WHERE {{ {where} }}")

    @classmethod
    def of_predicate(cls, role: str, name: str, predicate: str, graph: NamedNode, triples: int) -> Self:
        """Oxigraph looks a term up each time that a query tests or binds it, so this avoids both."""
        test = "FILTER(isIRI(?value))" if role in PAIR_ROLES else ""
        where = f"GRAPH {graph} {{ ?entity {NamedNode(predicate)} ?value }} {test}"
        return cls(
            role, name, f"SELECT ?entity ?value ?source WHERE {{ {where} }}", predicate, graph, triples
        )


@dataclass(frozen=True, slots=True)
class Readable:
    """Which IRIs spell a name."""

    iri: re.Pattern[str]
    """Its first group is the name."""
    roles: tuple[str, ...]
    """A node must play one of these to take its name so. Where none has a label, a relation will do."""


@dataclass(frozen=True, slots=True)
class Profile:
    """One TOML file."""

    name: str = ""
    vocabulary: tuple[str, ...] = ()
    """How the IRIs of the KB's own predicates and classes begin."""
    entities: tuple[str, ...] = ()
    """How the IRIs of its entities begin."""
    named_entities: tuple[str, ...] = ()
    readable: Readable | None = None
    excluded_iris: tuple[re.Pattern[str], ...] = ()
    prefixes: Mapping[str, str] = field(default_factory=dict)
    role_of_predicate: Mapping[str, str] = field(default_factory=dict)
    role_of_local_name: Mapping[str, str] = field(default_factory=dict)
    patterns: tuple[Selection, ...] = ()

    @classmethod
    def parse(cls, text: str, known_prefixes: Mapping[str, str]) -> Self:
        """Raise ValueError if the text is no profile."""
        tables = tomllib.loads(text if "\n" in text else text.replace("\r", "\n"))
        check_layout(tables, ROLES)
        prefixes = {**known_prefixes, **tables.pop("prefixes", {})}
        check_names(tables, prefixes)
        prologue = "".join(f"PREFIX {prefix}: <{iri}> " for prefix, iri in prefixes.items())
        kb, readable = tables.pop("kb", {}), tables.pop("readable", None)
        patterns = [
            Selection.of(role, name, pattern, prologue)
            for role, table in tables.items()
            for name, pattern in table.get("patterns", {}).items()
        ]
        for pattern in patterns:
            check_query(f"the pattern {pattern.name!r} in [{pattern.role}]", pattern.query)
        return cls(
            name=kb.get("name", ""),
            vocabulary=expanded(kb.get("vocabulary", ()), prefixes),
            entities=expanded(kb.get("entities", ()), prefixes),
            named_entities=expanded(kb.get("named_entities", ()), prefixes),
            readable=None if readable is None else _readable(readable),
            excluded_iris=tuple(map(compiled, tables.get("excluded", {}).get("iris", ()))),
            prefixes=prefixes,
            role_of_predicate={
                predicate: role
                for role, table in tables.items()
                for predicate in expanded(table.get("predicates", ()), prefixes)
            },
            role_of_local_name={
                spelling: role
                for role, table in tables.items()
                for name in table.get("local_names", ())
                for spelling in (name, local_name(name))
            },
            patterns=tuple(patterns),
        )

    def fits(self, terms: Collection[str], subjects: Sequence[str]) -> bool:
        """Tell from a source's predicates and classes, and a sample of its subjects."""
        if not self.vocabulary and not self.entities:
            return True
        own_subjects = sum(subject.startswith(self.entities) for subject in subjects)
        return 2 * own_subjects > len(subjects) or any(term.startswith(self.vocabulary) for term in terms)


def expanded(names: Sequence[str], prefixes: Mapping[str, str]) -> tuple[str, ...]:
    def full(name: str) -> str:
        if name.startswith("<") and name.endswith(">"):
            return name[1:-1]
        prefix, colon, rest = name.partition(":")
        return prefixes.get(prefix, prefix + colon) + rest

    return tuple(full(name.strip()) for name in names)


def local_name(word: str) -> str:
    """The form in which the end of a predicate's IRI is compared."""
    return re.sub("[-_ ]", "", word).lower().removeprefix("has")


def _readable(table: dict[str, Any]) -> Readable:
    readable = Readable(compiled(table.get("iri", "")), tuple(table.get("roles", ("type",))))
    if not readable.iri.groups:
        raise ValueError("[readable] needs an iri: a regular expression with the name in its first group")
    if unknown := set(readable.roles) - {*TEXT_ROLES, *PAIR_ROLES}:
        raise ValueError(f"{min(unknown)!r} in [readable] is no role")
    return readable
