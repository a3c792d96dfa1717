"""Measure each domain from its KB alone, with default weights that were trained without it."""

import argparse
from collections.abc import Sequence

from corpora import DOMAINS, Data
from train_weights import situations, train

from linker import Document
from linker.index.index import Index
from linker.index.network import Models
from linker.methods.adapting import adapted_to_kb
from linker.methods.linking import Linking
from linker.methods.options import Options

ALSO_MEASURED = {"general-aida": ["general-gerbil"]}
"""Benchmarks without a train split, by the benchmark whose KB they share."""


def accuracy(index: Index, models: Models, documents: Sequence[Document], method: str) -> float:
    """Return the percentage right, of the mentions that have an entity, with an answer forced."""
    results = Linking(index, models).link(documents, Options(method, min_confidence=0))
    pairs = (pair for result in results for pair in zip(result, result.document.mentions, strict=True))
    right = [link.entity in mention.entities for link, mention in pairs if mention.entities]
    return 100 * sum(right) / len(right)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domain", action="append", choices=DOMAINS, help="by default, each in turn")
    data, arguments = Data.from_arguments(parser)
    taught = {domain: situations(data, benchmarks) for domain, benchmarks in DOMAINS.items()}
    print("| benchmark | prior | auto, not adapted | auto |\n|---|---|---|---|")
    for domain in arguments.domain or DOMAINS:
        unadapted = Models.from_json(
            train([s for other in DOMAINS if other != domain for s in taught[other]])
        )
        for benchmark in DOMAINS[domain]:
            index = data.linker(benchmark).index
            adapted = adapted_to_kb(unadapted, index, seed=1)
            for name in (benchmark, *ALSO_MEASURED.get(benchmark, ())):
                documents = data.documents(name, "dev")
                runs = ((adapted, "prior"), (unadapted, "auto"), (adapted, "auto"))
                figures = (f"{accuracy(index, models, documents, method):.1f}" for models, method in runs)
                print(f"| {name} |", " | ".join(figures), "|", flush=True)
