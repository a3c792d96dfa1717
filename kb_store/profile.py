"""A profile says which SPARQL yields a knowledge base's names, descriptions, types and relations."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from pyoxigraph import NamedNode, Store

from sparql.errors import InputError

NAME_ROLES = ("label", "alias", "title")
_TEXT_ROLES = (*NAME_ROLES, "description", "popularity")
ROLES = (*_TEXT_ROLES, "type", "superclass", "identity", "relation", "excluded", "class", "ignored")


@dataclass(frozen=True, slots=True)
class Selection:
    """One query. Its rows are (?entity, ?value, ?source), and the source may be unbound."""

    role: str
    name: str
    query: str


@dataclass(frozen=True, slots=True)
class Profile:
    prefixes: Mapping[str, str]
    role_of_predicate: Mapping[str, str]
    role_of_local_name: Mapping[str, str]
    patterns: tuple[Selection, ...]

    def selections(self, predicates: Iterable[str], parents: Mapping[str, list[str]]) -> list[Selection]:
        """Return the queries for a KB that uses `predicates`, given each one's superproperties."""
        found = list(self.patterns)
        for predicate in predicates:
            role = self._role([predicate, *parents.get(predicate, ())])
            pattern = f"GRAPH ?source {{ ?entity {NamedNode(predicate)} ?value }}"
            if role != "ignored":
                found.append(_selection(role, self.shorten(predicate), pattern))
            if role in _TEXT_ROLES:  # such as ex:synonym or ex:title between two entities
                found.append(_selection("relation", self.shorten(predicate), pattern))
        return found

    def shorten(self, iri: str) -> str:
        for prefix, namespace in self.prefixes.items():
            if iri.startswith(namespace):
                return f"{prefix}:{iri.removeprefix(namespace)}"
        return iri

    def _role(self, lineage: list[str]) -> str:
        for predicate in lineage:
            if predicate in self.role_of_predicate:
                return self.role_of_predicate[predicate]
        local_name = re.sub("[-_]", "", re.split("[#/:]", lineage[0])[-1]).lower().removeprefix("has")
        return self.role_of_local_name.get(local_name, "relation")


def _selection(role: str, name: str, pattern: str, prologue: str = "") -> Selection:
    test = "isLiteral(?value)" if role in _TEXT_ROLES else "true" if role == "excluded" else "isIRI(?value)"
    # Blank nodes are no entities, but those with a name are counted.
    subject = "isIRI(?entity) || isBlank(?entity)" if role in (*NAME_ROLES, "excluded") else "isIRI(?entity)"
    where = f"{{ {pattern}\n}} FILTER({test} && ({subject}))"
    return Selection(role, name, f"{prologue}SELECT ?entity ?value ?source WHERE {{ {where} }}")


def generic_profile_text() -> str:
    return files("ontologies").joinpath("profiles/generic.toml").read_text(encoding="utf-8")


def read_profile(own_text: str = "", own_name: str = "", labels: Sequence[str] = ()) -> Profile:
    """Return the generic profile, with the user's own TOML and label predicates laid over it."""
    prefixes: dict[str, str] = {}
    predicates: dict[str, str] = {}
    local_names: dict[str, str] = {}
    patterns: dict[tuple[str, str], Selection] = {}
    try:
        layers = [tomllib.loads(generic_profile_text()), tomllib.loads(own_text)]
        for layer in [*layers, {"label": {"predicates": list(labels)}}]:
            prefixes |= layer.pop("prefixes", {})
            prologue = "".join(f"PREFIX {prefix}: <{iri}> " for prefix, iri in prefixes.items())
            for role, entry in layer.items():
                if role not in ROLES:
                    raise ValueError(f"[{role}] is none of the roles {', '.join(ROLES)}")
                if unknown := set(entry) - {"predicates", "local_names", "patterns"}:
                    raise ValueError(
                        f"{min(unknown)!r} in [{role}] is not predicates, local_names or patterns"
                    )
                if any(isinstance(value, str) for value in entry.values()):
                    raise ValueError(f"[{role}] has a string where a list or a table belongs")
                for name in entry.get("predicates", ()):
                    prefix, _, rest = name.partition(":")
                    predicates[prefixes[prefix] + rest if prefix in prefixes else name] = role
                local_names |= dict.fromkeys(entry.get("local_names", ()), role)
                for name, pattern in entry.get("patterns", {}).items():
                    patterns[role, name] = _selection(role, name, pattern, prologue)
                    Store().query(patterns[role, name].query)
    except (ValueError, SyntaxError, TypeError, AttributeError) as error:
        raise InputError(f"{own_name} is not a valid profile: {error}. See docs/building.md.") from error
    return Profile(prefixes, predicates, local_names, tuple(patterns.values()))
