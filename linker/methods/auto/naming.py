"""The first pass's table: each form's candidates, judged by names and prominence alone."""

from collections.abc import Sequence, Set
from functools import lru_cache

import numpy as np

from linker.candidates.matching import Matcher
from linker.candidates.passages import Passage
from linker.candidates.resemblance import SIMILARITY
from linker.candidates.rewrites import Rewrite, Rewriter
from linker.candidates.senses import COLUMNS, QUERY_COLUMNS
from linker.index.arrays import LOW, Bools, Ints, among, best_of_groups, distinct, group_max, numbered
from linker.index.index import Index
from linker.index.lexicon import LONGEST_NAME
from linker.index.words import Spelling, spell
from linker.methods.auto.homes import Homes
from linker.methods.auto.occasions import name_code, setting_code
from linker.methods.auto.qualifying import qualifier_log_odds
from linker.methods.auto.slate import Slate
from linker.methods.auto.standing import mention_columns, rewrite_columns, standing_columns
from linker.methods.auto.wording import Wording

_TRUST = np.array([1, 1.01, 0.9, 0.97, 0.98, 0.9, 0.95], np.float32)
"""By Rewrite: which name of a form gets to describe the match with an entity."""
_LEAST_SIMILARITY = np.array([-1, -1, 0.85, 0.6, 0.9, 0.95, 0.7], np.float32)
_BY_USE = [number for number, name in enumerate(COLUMNS) if name.startswith(("listed", "corpus"))]


class Naming:
    def __init__(
        self, index: Index, unseen: Set[str] = frozenset(), rewriter: Rewriter | None = None
    ) -> None:
        self._index = index
        self._matcher = Matcher(index, unseen)
        self._homes = Homes(index)
        self._rewriter = rewriter or Rewriter(index.kb_names, index.traits)
        self._spell = lru_cache(maxsize=1 << 16)(lambda name: spell(name[:LONGEST_NAME]))

    def slate(self, passages: Sequence[Passage], allowed: Bools | None) -> Slate:
        forms = [form for passage in passages for form in passage.forms]
        keys = [self._spell(form.surface).key for form in forms]
        queries, uses, containers = self._queries(passages, keys)
        use_forms, use_kinds, use_queries = uses.T
        own_queries = use_queries[use_forms.searchsorted(np.arange(len(forms)))]
        given = np.array([n << 32 | e for n, form in enumerate(forms) for e in form.given or ()], np.int64)
        required = distinct(own_queries[given >> 32] << 32 | given & LOW)
        matches = self._matcher.match(queries, required, allowed)

        owners, rows = matches.entities.places(use_queries)
        pairs, kinds = use_forms[owners] << 32 | matches.entities.values[rows], use_kinds[owners]
        similarity = matches.columns[rows, SIMILARITY]
        best_of_kind = group_max(
            use_forms[owners] * len(Rewrite) + kinds, similarity, len(forms) * len(Rewrite)
        )
        is_free = np.array([form.given is None for form in forms])[pairs >> 32]
        kept = np.where(is_free, matches.wanted[rows], among(given, pairs))
        kept &= similarity > _LEAST_SIMILARITY[kinds]
        if allowed is not None:
            kept &= allowed[pairs & LOW]
        pairs, places = numbered(pairs[kept])
        table, kinds, similarity = matches.columns[rows[kept]], kinds[kept], similarity[kept]

        merged = table[best_of_groups(places, similarity * _TRUST[kinds], 1)]
        direct = (kinds <= Rewrite.LONG_FORM).nonzero()[0]
        for column in _BY_USE:
            merged[:, column] = group_max(places[direct], table[direct, column], len(pairs))
        columns = dict(zip(COLUMNS, merged.T, strict=True))
        passage_of_form = np.arange(len(passages)).repeat([len(passage.forms) for passage in passages])
        wording = Wording(passages, self._index.everyday_words)
        slate = Slate(wording, keys, passage_of_form, containers, pairs >> 32, pairs & LOW, columns)
        by_kind = group_max(places * len(Rewrite) + kinds, similarity, len(pairs) * len(Rewrite))
        columns |= rewrite_columns(
            slate, by_kind.reshape(-1, len(Rewrite)), best_of_kind.reshape(-1, len(Rewrite))
        )
        columns |= zip(QUERY_COLUMNS, matches.query_columns[own_queries[slate.forms]].T, strict=True)
        columns |= mention_columns(slate, forms, self._index)
        slate = self._homes.settled(slate)
        slate.columns.update(standing_columns(slate, self._index))
        if self._index.qualifiers:
            slate.columns["bias"] += qualifier_log_odds(slate, self._index.qualifiers)
        if self._index.leanings:
            names, settings = self._occasions(passages)[slate.forms].T
            slate.columns["leaning"] = self._index.leanings.bias(names, settings, slate.entities)
            slate.columns["bias"] += slate.columns["leaning"]
        return slate

    def _occasions(self, passages: Sequence[Passage]) -> Ints:
        in_cell = self._rewriter.is_for_cells
        codes = [
            (
                name_code(form.surface, in_cell=in_cell),
                setting_code(passage.text.string, form, in_cell=in_cell),
            )
            for passage in passages
            for form in passage.forms
        ]
        return np.array(codes, np.int64)

    def _queries(self, passages: Sequence[Passage], keys: list[str]) -> tuple[list[Spelling], Ints, Ints]:
        """Return the distinct names to search, (form, Rewrite, query) rows, and each form's container."""
        numbers: dict[str, int] = {}
        uses: list[tuple[int, int, int]] = []
        containers: list[int] = []
        for passage in passages:
            first = len(containers)
            own_keys = keys[first : first + len(passage.forms)]
            form_of_key = {key: form for form, key in enumerate(own_keys, first)}
            for form, rewrites in enumerate(self._rewriter.rewrites(passage, own_keys), first):
                uses += [(form, kind, numbers.setdefault(name, len(numbers))) for kind, name in rewrites]
                longer = (
                    name for kind, name in rewrites if kind in (Rewrite.LONG_FORM, Rewrite.LONGER_MENTION)
                )
                containers.append(form_of_key.get(self._spell(next(longer, "")).key or "?", -1))
        return list(map(self._spell, numbers)), np.array(uses, np.int64), np.array(containers)
