"""From a method's rankings, which know entities by number, to the links that a caller sees."""

from dataclasses import replace
from functools import lru_cache

from linker.documents.model import Candidate, Link, Mention
from linker.index.index import Index
from linker.methods.method import Ranking
from linker.methods.options import Options

_DIGITS = 4


class Answers:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._described = lru_cache(maxsize=1 << 14)(self._describe)
        self._class = lru_cache(maxsize=1 << 14)(index.entities.classes.__getitem__)
        self._kbs = list(index.federation.kbs)

    def link(self, start: int, surface: str, ranking: Ranking, options: Options, chance: float = 1.0) -> Link:
        """For a span that was found, not given, `chance` is the probability that it is a mention at all."""
        place = start, start + len(surface), surface
        explained = self._explained(ranking, options.top, chance) if options.explain else None
        confidence = round(ranking.confidences[0] * chance, _DIGITS) if ranking.entities else 0.0
        abstains = ranking.abstains if options.min_confidence is None else confidence < options.min_confidence
        if abstains or not ranking.entities:
            return Link(*place, None, confidence, ranking=explained)
        iri, label, types, source, twins = self._described(ranking.entities[0])
        return Link(*place, iri, confidence, label, types, explained, source, twins)

    def kept(self, mention: Mention, link: Link) -> Link:
        """A link that the caller made stays as it is."""
        if not mention.settled:
            return link
        if not mention.entities:
            return Link(link.start, link.end, link.surface, None, 0.0)
        kept = Link(link.start, link.end, link.surface, mention.entities[0], 1.0)
        return replace(self.resolved(kept) or kept, entity=kept.entity)

    def resolved(self, link: Link) -> Link | None:
        """Return the link with what the KB knows of its entity, or None if the KB lacks that."""
        entity = self._index.entities.number(link.entity) if link.entity else None
        if entity is None:
            return None
        iri, label, types, source, twins = self._described(entity)
        return replace(link, entity=iri, label=label, types=types, source=source, twins=twins)

    def _explained(self, ranking: Ranking, top: int, scale: float) -> tuple[Candidate, ...]:
        rows = zip(ranking.entities[:top], ranking.confidences, ranking.evidence, strict=False)
        return tuple(
            Candidate(
                *self._described(entity)[:2],
                round(confidence * scale, _DIGITS),
                {kind: round(weight, _DIGITS) for kind, weight in evidence.items()},
            )
            for entity, confidence, evidence in rows
        )

    def _describe(self, entity: int) -> tuple[str, str, tuple[str, ...], str, tuple[str, ...]]:
        entities, federation = self._index.entities, self._index.federation
        return (
            entities.iri(entity),
            entities.labels[entity],
            tuple(map(self._class, entities.types[entity].tolist())),
            self._kbs[federation.kb_of.item(entity)],
            tuple(federation.twin_iris.take(federation.twins[entity])),
        )
