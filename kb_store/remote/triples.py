"""Asking an endpoint for the triples of some subjects, with the blank nodes that hang from them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kb_store.remote.labels import Description
from kb_store.remote.paging import Pager, Question, digest, keyed
from kb_store.remote.scope import Scope
from sparql.client import Row
from sparql.terms import Term, iri_text

_REST = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#rest>"
_INTEGER = "<http://www.w3.org/2001/XMLSchema#integer>"
# Deep enough for owl:equivalentClass [ owl:intersectionOf ( [ a owl:Restriction ] ) ].
_FIRST_DEPTH = 3


def described(pager: Pager, subjects: Sequence[str]) -> dict[str, Description]:
    """Return a description of each subject that has a triple."""
    return _by_address(pager, subjects) if pager.scope.is_virtuoso else _by_path(pager, subjects)


def triples_by_key(pager: Pager, keys: Sequence[str]) -> Iterator[Row]:
    for answer in pager.answers(triples(pager.scope, "?s ?p ?o FILTER(!isBlank(?o))"), keys, keyed):
        yield from answer


def triples(scope: Scope, pattern: str) -> Question:
    """Ask for the ?s, ?p and ?o of a pattern."""
    return Question(
        "?s ?p ?o",
        lambda anchor: f"{anchor} {scope.anywhere(pattern)}",
        lambda _: f"BIND({digest('?p', '?o')} AS ?key)",
    )


def _by_address(pager: Pager, subjects: Sequence[str]) -> dict[str, Description]:
    """Virtuoso's labels are lasting addresses, so a blank node is asked for like any subject."""

    def node(term: Term) -> str:
        return f"_:{iri_text(term.value)}" if term.is_blank else term.text

    found: Description = {}
    wanted = list(subjects)
    while wanted:
        found |= {each: [] for each in wanted}
        addresses = [each.removeprefix("_:") for each in wanted]
        blanks = set()
        for answer in pager.answers(triples(pager.scope, "?s ?p ?o"), addresses):
            for row in answer:
                found.setdefault(node(row["s"]), []).append((row["p"].text, node(row["o"])))
                if row["o"].is_blank:
                    blanks.add(node(row["o"]))
        wanted = sorted(blanks - found.keys())
    return {subject: found for subject in subjects if found[subject]}


def _by_path(pager: Pager, subjects: Sequence[str]) -> dict[str, Description]:
    """Elsewhere a label holds for one answer, which must so have all that hangs from a blank node."""
    found: dict[str, Description] = defaultdict(lambda: defaultdict(list))
    for answer in pager.answers(triples(pager.scope, "?s ?p ?o FILTER(!isBlank(?o))"), subjects):
        for row in answer:
            found[row["s"].text][row["s"].text].append((row["p"].text, row["o"].text))
    # Paths are costly on some servers, and most subjects need none.
    with_blanks = Question(
        "?s",
        lambda anchor: f"{anchor} {pager.scope.anywhere('?s ?p ?o FILTER(isBlank(?o))')}",
        lambda _: 'BIND("00000000" AS ?key)',
    )
    wanted = sorted(row["s"].text for answer in pager.answers(with_blanks, subjects) for row in answer)
    depth = _FIRST_DEPTH
    sizes: dict[str, int] = {}
    while wanted:
        unfinished = []
        for subject, rows in _blank_rows(pager, wanted, depth).items():
            holders = {holder for holder, _, _ in rows}
            # A blank node without triples is empty, or lies deeper than was asked.
            if len(rows) != sizes.get(subject) and any(
                o.startswith("_:") and o not in holders for *_, o in rows
            ):
                sizes[subject] = len(rows)
                unfinished.append(subject)
                continue
            for holder, predicate, value in rows:
                found[subject][holder].append((predicate, value))
        wanted, depth = sorted(unfinished), depth * 2
    return dict(found)


def _blank_rows(pager: Pager, subjects: Sequence[str], depth: int) -> dict[str, list[tuple[str, str, str]]]:
    rows = defaultdict(list)
    for number, answer in enumerate(pager.answers(_blank_paths(pager.scope, depth), subjects)):
        for row in answer:
            holder, predicate, value = (
                f"_:{number}:{term.value}" if term.is_blank else term.text
                for term in (row.get("b", row["s"]), row["p"], row["o"])
            )
            rows[row["s"].text].append((holder, predicate, value))
    return rows


def _blank_paths(scope: Scope, depth: int) -> Question:
    """Ask for ?b ?p ?o of each blank node up to `depth` steps from ?s. A whole list is one step."""
    start = "?s ?p1 ?b1 FILTER(isBlank(?b1))"
    branches = ["?s ?p ?b1 FILTER(isBlank(?b1)) BIND(?b1 AS ?o)"]
    path = start
    for step in range(1, depth + 1):
        branches.append(f"{path} ?b{step} {_REST}* ?b FILTER(isBlank(?b)) ?b ?p ?o")
        path += (
            f" ?b{step} {_REST}* ?cell{step} FILTER(isBlank(?cell{step}))"
            f" ?cell{step} ?p{step + 1} ?b{step + 1} FILTER(isBlank(?b{step + 1}) && ?p{step + 1} != {_REST})"
        )
    # A blank node's key comes from its own triples: a sum does not depend on their order.
    digits = f'SUBSTR(REPLACE({digest("?x", "?y")}, "[a-f]", ""), 1, 9)'
    key = f'MD5(STR(SUM(COALESCE({_INTEGER}(CONCAT("0", {digits})), 0))))'
    own = scope.anywhere(f"{start} OPTIONAL {{ ?b1 ?x ?y }}")
    return Question(
        "?s ?b ?p ?o",
        lambda anchor: f"{anchor} " + " UNION ".join(map(scope.anywhere, branches)),
        lambda anchor: f"{{ SELECT ?b1 ({key} AS ?key) WHERE {{ {anchor} {own} }} GROUP BY ?b1 }}",
    )
