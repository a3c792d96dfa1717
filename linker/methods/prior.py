"""The thesis's baseline: the likeliest sense of each name, whatever stands around it."""

from collections.abc import Sequence

from linker.candidates.lookup import Lookup
from linker.candidates.passages import Passage
from linker.index.index import Index
from linker.methods.method import Ranking, Request


class Prior:
    most_forms = 10_000

    def __init__(self, index: Index) -> None:
        self._lookup = Lookup(index)

    def rank(self, passages: Sequence[Passage], request: Request) -> list[Ranking]:
        found = (self._lookup.senses(form, request.allowed) for passage in passages for form in passage.forms)
        return [
            Ranking(
                entities, priors, evidence=[{"prior": prior} for prior in priors] if request.explain else ()
            )
            for entities, priors in found
        ]
