"""The service's answers, as the JSON values that the specification describes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np

from linker.browsing import Entity, KnowledgeBase, Term
from linker.documents.limits import MAX_MENTION_LENGTH
from linker.index.arrays import Bools
from linker.index.index import Index
from linker.index.network import Ranker
from linker.reconciliation.clues import Clues
from linker.reconciliation.deadline import check_time, time_limit
from linker.reconciliation.extension import Run, extend
from linker.reconciliation.messages import MOST_CANDIDATES, Extension, Query
from linker.reconciliation.schema import Schema
from linker.reconciliation.scoring import Scored, Scoring
from sparql.errors import InputError

Json = dict[str, Any]

LEAST_MATCH = 0.9
"""OpenRefine accepts a match without asking. Above a half, no two candidates can tie."""
SUGGESTIONS = 20
_CANDIDATES = 5
_DEFAULT_TYPES = 10
_DESCRIPTION_LENGTH = 200
_TOO_LONG = f"The query is over the limit of {MAX_MENTION_LENGTH:,} characters. Give only a name."


class Reconciler:
    """Threads may share one."""

    def __init__(self, index: Index, ranker: Ranker, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._schema = Schema(index, kb)
        self._clues = Clues(index, kb, self._schema)
        self._scoring = Scoring(index, ranker, kb)

    @time_limit()
    def reconcile(self, queries: Mapping[str, Query]) -> Json:
        """Answer each query as if it had come alone. An unknown type or an overlong name fails alone."""
        answers: Json = {key: {"result": []} for key in queries}
        by_types = defaultdict[tuple[tuple[str, ...], bool], dict[str, Query]](dict)
        for key, query in queries.items():
            if len(query.name) > MAX_MENTION_LENGTH:
                answers[key]["error"] = _TOO_LONG
            else:
                by_types[query.types, query.type_strict == "all"][key] = query
        for (types, needs_all), group in by_types.items():
            check_time()
            try:
                allowed = self._allowed(types, needs_all)
            except InputError as error:
                answers |= {key: {"result": [], "error": str(error)} for key in group}
                continue
            for keys, scored in self.score(group, allowed):
                for place, result in self._results(scored, [group[key] for key in keys]):
                    answers[keys[place]]["result"].append(result)
        return answers

    def score(
        self, queries: Mapping[str, Query], allowed: Bools | None
    ) -> Iterator[tuple[list[str], Scored]]:
        """Yield candidates with their features, and the keys of the queries that they are numbered by."""
        named = {}
        for key, query in queries.items():
            check_time()
            clues = list(map(self._clues.of, query.context))
            if (entity := self._kb.identified(query.name)) is not None:
                if allowed is None or allowed[entity]:
                    yield [key], Scored.certain(entity)
            elif query.name:
                named[key] = clues
            elif clues:
                yield [key], self._scoring.by_properties(clues, allowed)
        if named:
            names = [queries[key].name for key in named]
            yield list(named), self._scoring.by_names(names, list(named.values()), allowed)

    @time_limit()
    def extend(self, extension: Extension, run: Run) -> Json:
        return extend(extension, self._kb, self._schema, run)

    def default_types(self) -> list[Json]:
        return [_named(usage.term) for usage in self._kb.classes(_DEFAULT_TYPES)]

    def proposals(self, type_id: str, limit: int | None) -> list[Json]:
        return list(map(_named, self._schema.properties_of(type_id)[:limit]))

    def suggest_entities(self, prefix: str, types: tuple[str, ...], skipped: int) -> list[Json]:
        found = self._kb.search(prefix, types=types, limit=skipped + SUGGESTIONS)[skipped:]
        return [_described(entity) | {"notable": list(map(_named, entity.types))} for entity in found]

    def suggest_types(self, prefix: str, skipped: int) -> list[Json]:
        return _page(self._schema.types_like(prefix.strip()), skipped)

    def suggest_properties(self, prefix: str, skipped: int) -> list[Json]:
        return _page(self._schema.properties_like(prefix.strip()), skipped)

    def _allowed(self, types: tuple[str, ...], needs_all: bool) -> Bools | None:
        if not types:
            return None
        groups = [(name,) for name in types] if needs_all else [types]
        allowed: Bools = reduce(np.logical_and, map(self._kb.of_types, groups))
        return allowed

    def _results(self, scored: Scored, queries: list[Query]) -> Iterator[tuple[int, Json]]:
        chances = scored.chances()
        # Rounded, because the last bits of a matrix product depend on a row's place in the batch.
        order = np.lexsort((scored.entities, -np.log(chances.clip(min=1e-300)).round(3), scored.queries))
        bounds = scored.queries.searchsorted(np.arange(len(queries) + 1))
        for place, query in enumerate(queries):
            limit = _CANDIDATES if query.limit is None else int(min(query.limit, MOST_CANDIDATES))
            rows = order[bounds[place] : bounds[place + 1]][:limit]
            for row, chance in zip(rows.tolist(), np.minimum.accumulate(chances[rows]).tolist(), strict=True):
                entity, score = self._kb.numbered(int(scored.entities[row])), round(100 * chance, 1)
                verdict = {"score": score, "match": score >= 100 * LEAST_MATCH}
                yield place, _described(entity) | {"type": list(map(_named, entity.types))} | verdict


def _named(term: Term) -> Json:
    return {"id": term.iri, "name": term.label}


def _described(entity: Entity) -> Json:
    description = entity.gist
    if len(description) > _DESCRIPTION_LENGTH:
        description = description[: _DESCRIPTION_LENGTH - 1] + "…"
    return {"id": entity.iri, "name": entity.label} | ({"description": description} if description else {})


def _page(terms: list[Term], skipped: int) -> list[Json]:
    """The IRI tells apart two terms with one label."""
    return [_named(term) | {"description": term.iri} for term in terms[skipped : skipped + SUGGESTIONS]]
