"""The profiles that apply to a source: the generic one, those of published KBs, then the user's."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self

from kb_store.identifiers import split_iri
from kb_store.profile import Profile, Selection, expanded, local_name
from sparql.errors import InputError


@cache
def shipped_texts() -> tuple[str, ...]:
    """The generic profile comes first."""
    paths = [path for path in files("ontologies").joinpath("profiles").iterdir() if ".toml" in path.name]
    paths.sort(key=lambda path: (path.name != "generic.toml", path.name))
    return tuple(path.read_text(encoding="utf-8") for path in paths)


@cache
def shipped_profiles() -> tuple[Profile, ...]:
    generic = Profile.parse(shipped_texts()[0], {})
    return generic, *(Profile.parse(text, generic.prefixes) for text in shipped_texts()[1:])


@dataclass(frozen=True, slots=True)
class Layers:
    profiles: tuple[Profile, ...]
    """A later one overrules an earlier one."""

    @classmethod
    def read(cls, own_text: str = "", own_name: str = "", labels: Sequence[str] = ()) -> Self:
        """Return the shipped profiles, then the user's own TOML and label predicates."""
        shipped = shipped_profiles()
        prefixes = {prefix: iri for profile in shipped for prefix, iri in profile.prefixes.items()}
        try:
            own = Profile.parse(own_text, prefixes)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{own_name} is not a valid profile: {error}. See docs/profiles.md.") from error
        kept = [profile for profile in shipped if not own.name or profile.name.lower() != own.name.lower()]
        named = Profile(role_of_predicate=dict.fromkeys(expanded(labels, own.prefixes), "label"))
        return cls((*kept, own, named))

    def fitting(self, terms: Collection[str], subjects: Sequence[str]) -> Self:
        return type(self)(tuple(profile for profile in self.profiles if profile.fits(terms, subjects)))

    def role(self, lineage: Sequence[str]) -> str:
        """Return the role of a predicate, given with its superproperties."""
        for predicate in lineage:
            for profile in reversed(self.profiles):
                if predicate in profile.role_of_predicate:
                    return profile.role_of_predicate[predicate]
        ending = local_name(split_iri(lineage[0])[1])
        for profile in reversed(self.profiles):
            if ending in profile.role_of_local_name:
                return profile.role_of_local_name[ending]
            # A profile knows its own vocabulary, where a guess would take dbp:label for a band's name.
            if lineage[0].startswith(profile.vocabulary) and profile in shipped_profiles():
                break
        return "relation"

    def patterns(self) -> list[Selection]:
        latest = {(found.role, found.name): found for profile in self.profiles for found in profile.patterns}
        return list(latest.values())

    def shorten(self, iri: str) -> str:
        for profile in self.profiles:
            for prefix, namespace in profile.prefixes.items():
                if iri.startswith(namespace):
                    return f"{prefix}:{iri.removeprefix(namespace)}"
        return iri
