"""What speaks for each proposed span: its looks, the names that it matches, and cues to look up."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.candidates.rewrites import Rewriter
from linker.index.arrays import Floats, Ints, Numbers, group_max, group_sum
from linker.index.index import Index
from linker.index.lexicon import Case, Kind
from linker.index.text import Text
from linker.index.words import checksum, spell
from linker.methods.learning.features import Features
from linker.methods.spotting.proposals import Proposal, proposals
from linker.methods.spotting.reading import CONTENT_WORD, EVERYDAY, FUNCTION_WORD, Reading, WordFacts

CUES = ("key", "first", "last", "ending", "before", "after", "edge", "neighbour", "ancestor", "type")
"""What a span has in common with others, of which a corpus can say how many were mentions."""
_LOOKS = """
    ~lower ~capitalised ~acronym ~several_words ~opens ~mixed ~shouting -commonness -least_commonness +length
    -capital_before -capital_after -joined_before -joined_after -also_lower +also_proper +defined +dotted
    +headship +first_familiarity +least_familiarity -head_after -modifier_before ~words
    -inflected -punctuated -weak_start +common_noun
    +demonym +part_of_a_name"""
FEATURES = Features.of(
    {
        "looks": _LOOKS,
        "names": """
            ~smallness ~crowding +known +same_case +same_folded +same_verbatim +is_label +is_whole_name -lacks_capitals
            -lacks_acronym +prominence +popularity +degree +name_count +senses -nested +nests +listed""",
        "corpus": "~corpus_size +annotated -nested_in_annotated " + " ".join(f"+{cue}_odds" for cue in CUES),
    }
)
_SENSES_READ = 12
_PUNCTUATED = re.compile(r'[,:] |\w{4}\. |"')
_DOTTED = re.compile(r"(?:[A-Z][a-z]{0,5}\. ?)+")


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

    @classmethod
    def of(
        cls, texts: Sequence[Text], index: Index, rewriter: Rewriter, facts: Callable[[str], WordFacts]
    ) -> Self:
        rows: list[tuple[int, ...]] = []
        looks, cues, checksums, definitions = [], [], [], []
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
                start, end = text.starts[proposal.first], _end(reading, proposal, rewriter)
                surface = " ".join(text.string[start:end].split())
                spelling = spell(surface)
                rows.append((number, start, end, proposal.last - proposal.first, *proposal.keys))
                is_demonym = surface[0].isupper() and bool(rewriter.places(spelling.key))
                is_part = surface[0].isupper() and spelling.key[:-1] in full_names
                looks.append((*_looks(reading, proposal, surface), is_demonym, is_part))
                cues.append(_word_cues(reading, proposal, spelling.key, surface))
                checksums.append(spelling[1:])
        table = np.array(rows, np.int64).reshape(-1, 7)
        names = [word[1:] for word in _LOOKS.split()]
        columns = dict(zip(names, np.array(looks, np.float32).reshape(-1, len(names)).T, strict=True))
        columns |= _name_columns(index, table[:, 4:], np.array(checksums, np.uint32).reshape(-1, 3), columns)
        columns["misread"] = _misread(columns)
        columns |= _nesting_columns(table, columns)
        codes = np.column_stack([np.array(cues, np.int64).reshape(-1, 7), _entity_cues(index, table[:, 4])])
        return cls(
            table[:, 0],
            table[:, 1:3],
            table[:, 3],
            columns,
            np.arange(len(CUES)) << 32 | codes,
            np.array(definitions, np.int64).reshape(-1, 2),
        )


def _definitions(reading: Reading, proposals: list[Proposal]) -> Iterator[tuple[int, int]]:
    text, ending_at, long_ends, shorts = reading.text, defaultdict(list), {}, []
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


def _end(reading: Reading, proposal: Proposal, rewriter: Rewriter) -> int:
    """Take in the bracket that closes within a name, and the dot of an abbreviation."""
    text = reading.text
    start, end = text.starts[proposal.first], text.ends[proposal.last - 1]
    surface, following = text.string[start:end], text.string[end : end + 1]
    if following == ")" and surface.count("(") > surface.count(")"):
        return end + 1
    if following == "." and _DOTTED.fullmatch(surface + "."):
        goes_on = proposal.last < len(text.words) and not reading.capital[proposal.last]
        unknown = proposal.keys[0] < 0 or len(surface) < 4
        if "." in surface or ((goes_on or unknown) and rewriter.abbreviates(surface + ".")):
            return end + 1
    return end


def _looks(reading: Reading, proposal: Proposal, surface: str) -> tuple[float, ...]:
    first, last, text = proposal.first, proposal.last, reading.text
    commonness, has_next = reading.commonness[first:last], last < len(text.words)
    before, after = text.gaps[first] if first else "\n", text.gaps[last] if has_next else "\n"
    is_upper, facts = surface.isupper(), reading.facts
    return (
        surface.islower(),
        reading.capital[first],
        is_upper,
        " " in surface,
        reading.opens[first],
        (not is_upper and not surface.isalpha() and any(map(str.isdigit, surface)))
        or (" " not in surface and not is_upper and not surface[1:].islower()),
        is_upper
        and any(
            len(word) > 3 and word.isupper()
            for word in (*text.words[max(first - 1, 0) : first], *text.words[last : last + 1])
        ),
        max(commonness[0], commonness[-1]),
        min(commonness),
        min(len(surface), 16) / 8,
        before == " "
        and reading.capital[first - 1]
        and not (reading.opens[first - 1] and reading.commonness[first - 1] > 0.55),
        after == " " and reading.capital[last],
        before in ("-", "'", "’"),
        after == "-",
        reading.capital[first] and all(stem in reading.lower_stems for stem in text.stems[first:last]),
        reading.capital[first] and text.stems[first] in reading.proper_stems,
        proposal.abbreviation is not None,
        surface.endswith("."),
        facts[last - 1].headship,
        facts[first].familiarity,
        min(word.familiarity for word in facts[first:last]),
        facts[last].headship if after in (" ", "-") else 0,
        facts[first - 1].familiarity if before == " " and facts[first - 1].commonness < CONTENT_WORD else 0,
        min(last - first, 5) / 3,
        proposal.is_inflected,
        last - first > 1 and bool(_PUNCTUATED.search(surface)),
        last - first > 1 and not reading.capital[first] and commonness[0] > FUNCTION_WORD,
        surface.islower() and all(word.is_common_noun for word in facts[first:last]),
    )


def _word_cues(reading: Reading, proposal: Proposal, key: str, surface: str) -> list[int]:
    first, last, text = proposal.first, proposal.last, reading.text
    case = "U" if surface.isupper() else "C" if reading.capital[first] else "l"
    before, after = text.neighbours(first, last)
    edge = f"{text.gaps[first][-2:]}|{text.gaps[last][:2]}|{proposal.keys[0] >= 0}"
    words = (
        key,
        text.stems[first] + str(last - first > 1),
        text.stems[last - 1],
        key[-5:],
        before,
        after,
        edge,
    )
    return [
        checksum(("l" if reading.opens[first] and case == "C" and n == 0 else case) + word)
        for n, word in enumerate(words)
    ]


def _entity_cues(index: Index, keys: Ints) -> Ints:
    """Return the likeliest sense's chief neighbour, that one's chief neighbour, and its last type, from 1."""
    cues = np.zeros((len(keys), 3), np.int64)
    known = (keys >= 0).nonzero()[0]
    entities = index.kb_names.senses.gather(keys[known], 1)[1]
    owners, neighbours = index.entities.graph.gather(entities, 1)
    cues[known[owners], 0] = neighbours + 1
    cues[known[owners], 1] = index.entities.graph.gather(neighbours, 1)[1] + 1
    owners, types = index.entities.types.gather(entities)
    cues[known, 2] = group_sum(owners, (types.astype(np.int64) + 1) ** 2 % 1_000_003, len(known))
    return cues


def _name_columns(index: Index, keys: Ints, checksums: Ints, looks: dict[str, Floats]) -> dict[str, Floats]:
    size = len(keys)
    parts = []
    for source, names in enumerate((index.kb_names, index.listed_names, index.corpus_names)):
        known = (keys[:, source] >= 0).nonzero()[0]
        owners, rows = names.senses.places(keys[known, source], _SENSES_READ)
        same = names.spellings[rows] == checksums[known[owners]]
        details = (names.kinds[rows], names.capitals[rows], names.senses.values[rows], names.counts[rows])
        parts.append((known[owners], same, *details, np.full(len(rows), source)))
    owners, same, kinds, capitals, entities, counts, sources = map(np.concatenate, zip(*parts, strict=True))

    def any_sense(values: Numbers) -> Floats:
        return group_max(owners, values, size)

    is_known = any_sense(kinds != Kind.COMMA_HEAD)
    fame = index.traits.fame[entities] * (entities >= 0)[:, None] / 3
    return {
        "crowding": np.full(size, index.traits.crowding),
        "smallness": np.full(size, index.traits.smallness()),
        "known": is_known,
        "same_folded": any_sense(same[:, 0]),
        "same_case": any_sense(same[:, 1]),
        "same_verbatim": any_sense(same[:, 2]),
        "is_label": any_sense(kinds == Kind.LABEL),
        "is_whole_name": any_sense(kinds <= Kind.ALIAS),
        "lacks_capitals": looks["lower"] * is_known * (1 - any_sense(capitals == Case.LOWER)),
        "lacks_acronym": (1 - looks["acronym"]) * is_known * (1 - any_sense(capitals != Case.UPPER)),
        "prominence": any_sense(fame.mean(axis=1) * (kinds != Kind.ALIAS)),
        "popularity": any_sense(fame[:, 0]),
        "degree": any_sense(fame[:, 1]),
        "name_count": any_sense(fame[:, 2]),
        "senses": np.log1p(group_sum(owners, sources == 0, size)) / 2,
        "listed": any_sense(sources == 1),
        "annotated": np.log1p(group_sum(owners, counts * (sources == 2), size)) / 2,
        "corpus_size": np.full(size, np.log1p(len(index.precedents)) / 6),
    }


def _misread(columns: dict[str, Floats]) -> Floats:
    """Return the proposals that are no names, whatever the weights say."""
    column = {name: values > 0 for name, values in columns.items()}
    word_for_acronym = column["lower"] & column["lacks_acronym"] & column["least_commonness"]
    across_clauses = column["punctuated"] & ~column["same_verbatim"]
    stray_article = column["weak_start"] & ~column["same_case"] & ~column["lower"]
    is_everyday = columns["least_commonness"] > EVERYDAY
    word_for_name = column["lacks_capitals"] & is_everyday & ~column["common_noun"] & ~column["several_words"]
    return np.any([word_for_acronym, word_for_name, across_clauses, stray_article], axis=0).astype(np.float32)


def _nesting_columns(table: Ints, columns: dict[str, Floats]) -> dict[str, Floats]:
    """Say which proposals lie within a longer known name, and which have one within them."""
    starts, ends = table[:, 0] << 32 | table[:, 1], table[:, 0] << 32 | table[:, 2]
    order = np.lexsort((-ends, starts))

    def within(containers: Numbers) -> Floats:
        reach = np.maximum.accumulate(np.where(containers[order] > 0, ends[order], -1))
        inside = np.zeros(len(order), np.float32)
        inside[order[1:]] = reach[:-1] >= ends[order[1:]]
        return inside

    next_known_end = np.minimum.accumulate(np.where(columns["known"][order] > 0, ends[order], 1 << 62)[::-1])[
        ::-1
    ]
    nests = np.zeros(len(order), np.float32)
    nests[order[:-1]] = next_known_end[1:] <= ends[order[:-1]]
    return {
        "nested": within(columns["known"] > columns["misread"]),
        "nested_in_annotated": within(columns["annotated"]),
        "nests": nests,
    }
