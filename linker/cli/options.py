"""The options that say how to link, as `LinkOptions` has them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from linker.methods.names import MATCHED_TEXTS, MATCHERS, METHODS, NAME_QUERIES, VOTING_DOCUMENTS, WEIGHTINGS

matcher_over = click.option(
    "--matcher-over",
    type=click.Choice(MATCHED_TEXTS),
    help="The entities' texts that the matcher reads. By default: descriptions.",
)
context_words = click.option(
    "--context-words",
    type=int,
    metavar="N",
    help="A context's length, both sides together.",
)
_OPTIONS = {
    "method": click.option("--method", type=click.Choice(METHODS), default="auto", show_default=True),
    "min_confidence": click.option(
        "--min-confidence", type=float, metavar="X", help="Answer NIL under X; 0 always answers."
    ),
    "types": click.option(
        "--type", "types", multiple=True, metavar="CLASS", help="Link only to this class and its subclasses."
    ),
    "sources": click.option(
        "--source", "sources", multiple=True, metavar="NAME", help="Link only to this KB or source file."
    ),
    "explain": click.option(
        "--explain", is_flag=True, help="Give each link's ranked rivals, and the evidence."
    ),
    "top": click.option(
        "--top", type=click.IntRange(1), metavar="N", help="As --explain, with N candidates, not 10."
    ),
    "matcher": click.option("--matcher", type=click.Choice(MATCHERS), help="How to score a context."),
    "matcher_over": matcher_over,
    "context_words": context_words,
    "weighting": click.option(
        "--weighting", type=click.Choice(WEIGHTINGS), help="For entity-centric: this, not learned weights."
    ),
    "name_query": click.option(
        "--name-query", type=click.Choice(NAME_QUERIES), help="Likewise: whether words may be misspelt."
    ),
    "tau": click.option(
        "--tau", type=int, metavar="N", help=f"How many documents vote. By default: {VOTING_DOCUMENTS}."
    ),
}


def link_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them to the command as `options`."""

    @wraps(command)
    def with_options(**given: Any) -> None:
        options = {name: given.pop(name) for name in _OPTIONS}
        options |= {"explain": options["explain"] or options["top"] is not None, "top": options["top"] or 10}
        command(options=options, **given)

    for option in reversed(_OPTIONS.values()):
        with_options = option(with_options)
    return with_options
