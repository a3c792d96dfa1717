"""What one call of `build` asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kb_store.compression import open_binary
from kb_store.languages import chosen_language
from kb_store.remote.downloading import Endpoint
from linker.building.corrections import Corrections
from linker.building.manifest import Manifest
from linker.building.settings import Settings
from linker.documents.decoding import decode
from linker.methods.names import DEFAULT_MATCHER, METHODS, Matching, check_method
from sparql.errors import InputError

_ALL = "all"


@dataclass(frozen=True, slots=True)
class Order:
    """What is empty or None stays as it was."""

    sources: Sequence[Path | Endpoint]
    optional: Sequence[Path | Endpoint]
    corpora: Sequence[Path]
    name_tables: Sequence[Path]
    remove: Sequence[str]
    methods: Sequence[str]
    matchers: Sequence[str]
    matcher_over: str | None
    context_words: int | None
    labels: Sequence[str]
    languages: Sequence[str]
    vocabularies: Sequence[str]
    prefer: Sequence[str]
    named_entities: bool | None
    profile: Path | None
    settings: Settings | None
    strict: bool
    corrections: Corrections

    def __post_init__(self) -> None:
        for method in self.methods:
            check_method(method)
        if not self.matchings() and (self.matcher_over, self.context_words) != (None, None):
            raise InputError("--matcher-over and --context-words describe a matcher. Add --matcher NAME.")

    def matchings(self) -> list[Matching]:
        names = self.matchers or [DEFAULT_MATCHER] * ("context" in self.methods)
        return [Matching.of(name, self.matcher_over, self.context_words) for name in names]

    def options_over(self, before: Manifest) -> Manifest:
        """Return the manifest with this order's options, and with its inputs as yet unchanged."""
        languages = [chosen_language(tag) for tag in self.languages if tag != _ALL]
        vocabularies = [code.upper() for code in self.vocabularies if code != _ALL]
        matchings = {found.model: found for found in [*Matching.among(before.methods), *self.matchings()]}
        methods = [name for name in [*before.methods, *self.methods] if name in METHODS]
        return replace(
            before,
            methods=_sorted([*methods, *map(str, matchings.values())]),
            labels=_sorted([*before.labels, *self.labels]),
            languages=_sorted(languages) if self.languages else before.languages,
            vocabularies=_sorted(vocabularies) if self.vocabularies else before.vocabularies,
            preferred=tuple(dict.fromkeys([*self.prefer, *before.preferred])),
            named_entities=before.named_entities if self.named_entities is None else self.named_entities,
            profile=_text(self.profile) if self.profile else before.profile,
            settings=self.settings or before.settings,
        )


def _sorted(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(set(words)))


def _text(path: Path) -> str:
    with open_binary(path) as file:
        return decode(file.read(), str(path))
