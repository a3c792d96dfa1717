"""The user's corrections, as a build learns from them. It keeps no copy: the journal is theirs to erase."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from linker.candidates.passages import Span
from linker.index.corpus import Annotated, Annotation
from linker.index.entities import Entities
from linker.index.everyday import EverydayWords
from linker.index.lexicon import NIL
from linker.index.words import key_of
from linker.methods.correcting.verdicts import Reviewed, Said

_Pair = tuple[int, int]
_EVERYDAY = 0.55
"""The commonness of the 600 or so most used words."""


@dataclass(frozen=True, slots=True)
class Corrected:
    """A text with its mentions, or a table's headings and some of its rows."""

    said: Mapping[_Pair, tuple[str | None, str | None]]
    """By span or by cell, the user's entity and the linker's."""
    text: str = ""
    mentions: Sequence[_Pair] = ()
    grid: Sequence[Sequence[str]] = ()

    def surface(self, place: _Pair) -> str:
        return self.grid[place[0]][place[1]] if self.grid else self.text[slice(*place)]


@dataclass(frozen=True, slots=True)
class Corrections:
    digest: str = ""
    """Empty if there are none."""
    documents: Sequence[Corrected] = ()

    def reviewed(self, entities: Entities) -> Iterator[Reviewed]:
        """One whose entity has left the KB is passed over: it does not say that the name is NIL."""
        passing = self._descriptions(entities)
        for each in self.documents:
            said = {}
            for place, iris in each.said.items():
                entity, rejected = (entities.number(iri) if iri else NIL for iri in iris)
                if entity is not None and (entity == NIL or each.surface(place) not in passing):
                    said[place] = Said(entity, NIL if rejected is None else rejected)
            if said:
                mentions = [Span(*span) for span in {*each.mentions, *(() if each.grid else said)}]
                yield Reviewed(_named(each, said), said, mentions, each.grid)

    def _descriptions(self, entities: Entities) -> set[str]:
        """Return the likes of "the city": one document is too few to make such words a name."""
        named = Counter(name for each in self.documents for name in set(map(each.surface, each.said)))
        if not (doubtful := [name for name, documents in named.items() if documents == 1 and name.islower()]):
            return set()
        commonness = EverydayWords.of(entities.languages).commonness
        return {
            name for name in doubtful if all(commonness(word) > _EVERYDAY for word in key_of(name).split())
        }


def _named(corrected: Corrected, said: Mapping[_Pair, Said]) -> Annotated:
    """NIL is left out: names are filed without their case, and "turkey" says nothing of "Turkey"."""
    linked = sorted((place, each.entity) for place, each in said.items() if each.entity != NIL)
    if not corrected.grid:
        return Annotated(corrected.text, tuple(Annotation(*place, (entity,)) for place, entity in linked))
    cells = [corrected.surface(place) for place, _ in linked]
    rows = zip(accumulate((len(cell) + 1 for cell in cells), initial=0), cells, linked, strict=False)
    annotations = (Annotation(start, start + len(cell), (entity,)) for start, cell, (_, entity) in rows)
    return Annotated("\n".join(cells), tuple(annotations))


NO_CORRECTIONS = Corrections()
