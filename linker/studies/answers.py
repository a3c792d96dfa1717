"""A study's figures in plain words. A difference counts only if its 95% interval leaves no doubt."""

from collections.abc import Iterator, Mapping
from itertools import takewhile

from linker.evaluation.bootstrap import Estimate, Samples, estimate
from linker.evaluation.wording import in_percent
from linker.studies.results import Level, shown

Table = Mapping[str, Mapping[Level, Samples]]
"""By series, then by level in the study's order. The answers are about the first series."""
BEARABLE_LOSS = 0.03
"""What the thesis lost at 25% noise, and called robust (6.5.5)."""
WORTHWHILE_GAIN = 0.01
WITHOUT_CORPUS = "KB alone"


def difference(samples: Samples, others: Samples) -> Estimate:
    found = estimate(samples - others)
    assert found  # every document of an Examination has a mention to score
    return found


def _points(change: Estimate) -> str:
    return f"{in_percent(change, '+')} points"


def about_amount(table: Table) -> Iterator[str]:
    method, figures = next(iter(table.items()))
    if len(levels := list(figures)) > 1:
        step = difference(figures[levels[-1]], figures[levels[-2]])
        if step.low > 0:
            verdict = "Yes, accuracy is still rising"
        elif step.high < WORTHWHILE_GAIN:
            verdict = "Hardly, accuracy has levelled off"
        else:
            verdict = "This gold cannot tell, and a larger one would narrow the interval"
        yield (
            f"Is more annotation worth it? {verdict}: from {shown(levels[-2])}% of the corpus to all of it, "
            f"{method} changes by {_points(step)}."
        )
    if 0 in figures and len(levels) > 2:
        yield f"The whole corpus, against none, is worth {_points(difference(figures[100], figures[0]))}."
    yield from about_rivals(table)


def about_noise(table: Table) -> Iterator[str]:
    method, figures = next(iter(table.items()))
    changes = {level: difference(samples, figures[0]) for level, samples in figures.items() if level}
    limit = f"{100 * BEARABLE_LOSS:g} points"
    borne = list(takewhile(lambda level: changes[level].low >= -BEARABLE_LOSS, changes))
    if borne:
        yield (
            f"How much noise can I bear? {shown(borne[-1])}%: there {method} loses under {limit}, "
            f"changing by {_points(changes[borne[-1]])}."
        )
    elif changes:
        yield f"How much noise can I bear? No rate tried is sure to cost {method} under {limit}."
    for level, change in list(changes.items())[len(borne) :]:
        if change.high < -BEARABLE_LOSS:
            yield f"At {shown(level)}% it loses more: {_points(change)}."
            break
        yield f"At {shown(level)}% this gold cannot tell: {_points(change)}."
    for level, alone in table.get(WITHOUT_CORPUS, {}).items():
        if (harm := difference(figures[level], alone)).high < 0:
            yield f"At {shown(level)}%, the corpus is worse than none: {_points(harm)}."
            break
    yield from about_rivals({series: row for series, row in table.items() if series != WITHOUT_CORPUS})


def about_added_kbs(table: Table) -> Iterator[str]:
    for method, figures in table.items():
        if len(samples := list(figures.values())) > 1:
            change = difference(samples[-1], samples[0])
            verdict = (
                "harm" if change.high < 0 else "help" if change.low > 0 else "make no clear difference to"
            )
            yield f"The added KBs {verdict} {method}: {_points(change)}."


def about_rivals(table: Table) -> Iterator[str]:
    (method, figures), *rivals = table.items()
    leads = [
        (lead, rival, level)
        for rival, theirs in rivals
        for level in figures
        if level in theirs and (lead := difference(theirs[level], figures[level])).low > 0
    ]
    for lead, rival, level in leads:
        yield f"At {shown(level)}%, {rival} beats {method} by {_points(lead)}."
    if rivals and not leads:
        yield f"No other method is clearly better than {method} at any level."


def about_best(table: Table) -> Iterator[str]:
    """Compare the series, each at its best level."""
    best = {
        f"{series} at {shown(level)}": figures[level]
        for series, figures in table.items()
        for level in [max(figures, key=lambda level: figures[level][0])]
    }
    winner, *others = sorted(best, key=lambda name: -best[name][0])
    yield f"The best is {winner}."
    if level_with := [name for name in others if difference(best[winner], best[name]).low <= 0]:
        yield f"This gold cannot tell it from: {'; '.join(level_with)}."


def about_embeddings(table: Table) -> Iterator[str]:
    """A series is named for its method, then a comma, then its kind of embedding."""
    for method in dict.fromkeys(series.partition(",")[0] for series in table):
        yield " ".join(
            about_best({name: row for name, row in table.items() if name.startswith(f"{method},")})
        )
