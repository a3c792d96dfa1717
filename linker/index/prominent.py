"""The labels of the best known entities: those that get abbreviated, or have a demonym."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from marisa_trie import Trie

from linker.index.ragged import Strings
from linker.index.words import key_of


@dataclass(frozen=True, slots=True)
class ProminentLabels:
    keys: Trie
    labels: Strings
    initials: Trie
    lines: Strings
    """For each initial, its keys, a line each, the best known first."""

    @classmethod
    def of(cls, labels: Sequence[str]) -> Self:
        by_key: dict[str, str] = {}
        by_initial: dict[str, str] = defaultdict(str)
        for label in labels:
            if (key := key_of(label)) and key not in by_key:
                by_key[key] = label
                by_initial[key[0]] += "\n" + key
        keys, initials = Trie(by_key), Trie(by_initial)
        return cls(keys, _by_number(keys, by_key), initials, _by_number(initials, by_initial))

    def label(self, key: str) -> list[str]:
        """Return the label that has the key, if there is one."""
        return [self.labels[self.keys[key]]] if key in self.keys else []

    def abbreviated_by(self, parts: Sequence[str], limit: int) -> list[str]:
        """Each part must begin its word ("Calif."), or be letters of it that include the last ("Fla.")."""
        if (initial := self.initials.get(parts[0][0])) is None:
            return []
        words = [
            rf"(?:{re.escape(part)}\S*|{'[a-z]*'.join(map(re.escape, part))})"
            if len(part) > 1
            else rf"{re.escape(part)}\S*"
            for part in parts
        ]
        keys = re.findall(rf"\n({' (?:of |the |and )*'.join(words)} )$", self.lines[initial], re.MULTILINE)
        return [label for key in keys[:limit] for label in self.label(key)]


def _by_number(trie: Trie, values: dict[str, str]) -> Strings:
    return Strings.of(values[trie.restore_key(number)] for number in range(len(trie)))
