"""What speaks for each proposed span: its looks, the names that it matches, and cues to look up."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Self

import numpy as np

from linker.candidates.rewrites import Rewriter
from linker.index.arrays import Floats, Ints
from linker.index.index import Index
from linker.index.text import Text
from linker.index.words import spell
from linker.methods.learning.features import Features
from linker.methods.spotting.cues import CUES, entity_cues, word_cues
from linker.methods.spotting.known import misread, name_columns, nesting_columns
from linker.methods.spotting.looks import Looks, end_of, looks_of
from linker.methods.spotting.proposals import Proposal, proposals
from linker.methods.spotting.reading import EVERYDAY, Reading, WordFacts

FEATURES = Features.of(
    {
        "looks": """
            ~lower ~capitalised ~acronym ~several_words ~opens ~mixed ~shouting -commonness -least_commonness
            +length -capital_before -capital_after -joined_before -joined_after -also_lower +also_proper
            +defined +dotted +headship +first_familiarity +least_familiarity -head_after -modifier_before
            ~words -inflected -punctuated -weak_start +common_noun +demonym +part_of_a_name""",
        "names": """
            ~smallness ~crowding +known +same_case +same_folded +same_verbatim +is_label +is_whole_name
            -lacks_capitals -lacks_acronym +prominence +popularity +degree +name_count +senses -nested +nests
            +listed""",
        "corpus": "~corpus_size +annotated -nested_in_annotated " + " ".join(f"+{cue}_odds" for cue in CUES),
    }
)


@dataclass(frozen=True, slots=True)
class Evidence:
    """A row for each proposal of some texts."""

    texts: Ints
    spans: Ints
    """Start and end, in code points."""
    word_counts: Ints
    columns: dict[str, Floats]
    cues: Ints
    """A code for each of CUES."""
    definitions: Ints
    """Pairs of rows: an abbreviation or a surname, and a name that it may be short for."""
    cased: Ints
    """The checksum of each as it is written."""

    @classmethod
    def of(
        cls, texts: Sequence[Text], index: Index, rewriter: Rewriter, facts: Callable[[str], WordFacts]
    ) -> Self:
        rows: list[tuple[int, ...]] = []
        looks, cues, checksums, definitions = [], [], [], []
        spelt = cache(spell)
        for number, text in enumerate(texts):
            reading = Reading(text, facts)
            proposed = proposals(reading, index)
            full_names = {
                text.stems[p.last - 1]: row
                for row, p in enumerate(proposed)
                if p.last - p.first > 1 and max(p.keys) >= 0 and reading.capital[p.last - 1]
            }
            shortenings = [*_definitions(reading, proposed), *_surnames(reading, proposed, full_names)]
            definitions += [(len(rows) + short, len(rows) + long) for short, long in shortenings]
            for proposal in proposed:
                start, end = text.starts[proposal.first], end_of(reading, proposal, rewriter)
                surface = " ".join(text.string[start:end].split())
                spelling = spelt(surface)
                rows.append((number, start, end, proposal.last - proposal.first, *proposal.keys))
                is_demonym = surface[0].isupper() and bool(rewriter.places(spelling.key))
                is_part = surface[0].isupper() and spelling.key[:-1] in full_names
                looks.append((*looks_of(reading, proposal, surface), is_demonym, is_part))
                cues.append(word_cues(reading, proposal, spelling.key, surface))
                checksums.append(spelling[1:])
        table = np.array(rows, np.int64).reshape(-1, 4 + len(index.lexicons))
        names = (*Looks._fields, "demonym", "part_of_a_name")
        columns: dict[str, Floats] = dict(
            zip(
                names,
                np.fromiter(chain.from_iterable(looks), np.float32).reshape(-1, len(names)).T,
                strict=True,
            )
        )
        spellings = np.array(checksums, np.uint32).reshape(-1, 3)
        columns |= name_columns(index, table[:, 4:], spellings, columns)
        columns["misread"] = misread(columns)
        columns |= nesting_columns(table, columns)
        codes = np.column_stack([np.array(cues, np.int64).reshape(-1, 7), entity_cues(index, table[:, 4])])
        return cls(
            table[:, 0],
            table[:, 1:3],
            table[:, 3],
            columns,
            np.arange(len(CUES)) << 32 | codes,
            np.array(definitions, np.int64).reshape(-1, 2),
            spellings[:, 1],
        )


def _definitions(reading: Reading, proposals: list[Proposal]) -> Iterator[tuple[int, int]]:
    text, ending_at, shorts = reading.text, defaultdict(list), []
    long_ends: dict[str, int] = {}
    for row, proposal in enumerate(proposals):
        ending_at[proposal.last].append(row)
        if proposal.abbreviation == text.string[text.starts[proposal.first] : text.ends[proposal.last - 1]]:
            shorts.append((row, proposal.abbreviation))
        elif proposal.abbreviation:
            long_ends.setdefault(proposal.abbreviation, proposal.last)
    return (
        (row, long) for row, short in shorts if short in long_ends for long in ending_at[long_ends[short]]
    )


def _surnames(
    reading: Reading, proposed: list[Proposal], full_names: dict[str, int]
) -> Iterator[tuple[int, int]]:
    for row, proposal in enumerate(proposed):
        word = proposal.first
        is_lone = proposal.last == word + 1 and not (
            word
            and reading.capital[word - 1]
            and reading.text.gaps[word] == " "
            and not reading.opens[word - 1]
        )
        if (
            is_lone
            and reading.capital[word]
            and reading.commonness[word] < EVERYDAY
            and reading.text.stems[word] in full_names
        ):
            yield row, full_names[reading.text.stems[word]]
