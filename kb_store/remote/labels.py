"""Labelling a subject's blank nodes by what they hold, whatever a server called them."""

from hashlib import blake2b

Description = dict[str, list[tuple[str, str]]]
"""Each node's predicates and objects, as N-Triples terms. A blank node is any text after `_:`."""


def labelled(subject: str, description: Description) -> list[tuple[str, str, str]]:
    """Return the triples of the subject and of the blank nodes below it. Their labels are its own."""
    contents = _contents(subject, description)
    prefix = f"_:b{_digest(subject)}n"
    labels = {subject: subject}
    nodes = [subject]
    triples = []
    for node in nodes:
        pairs = description.get(node, [])
        for predicate, value in sorted(pairs, key=lambda pair: (pair[0], contents.get(pair[1], pair[1]))):
            if value.startswith("_:") and value not in labels:
                labels[value] = f"{prefix}{len(labels)}"
                nodes.append(value)
            triples.append((labels[node], predicate, labels.get(value, value)))
    return triples


def _contents(subject: str, description: Description) -> dict[str, str]:
    """Digest each blank node ever more deeply, until that tells no more of them apart."""
    contents: dict[str, str] = {}
    nodes = [subject]
    for node in nodes:
        for _, value in description.get(node, []):
            if value.startswith("_:") and value not in contents:
                contents[value] = ""
                nodes.append(value)
    kinds = 0
    while kinds < (kinds := len(set(contents.values()))):
        contents = {
            node: _digest(repr(sorted((p, contents.get(o, o)) for p, o in description.get(node, []))))
            for node in contents
        }
    return contents


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=12).hexdigest()
