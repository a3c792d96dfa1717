"""Measure how CPU time and memory grow with a text or a table, and what a book costs in accuracy."""

import argparse
import multiprocessing
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate, cycle, islice
from pathlib import Path

import psutil

from linker import Document, Linker, Mention, read_documents
from linker.documents.limits import MAX_MENTION_LENGTH
from linker.index.arrays import LOW

MEGABYTE = 1 << 20
USUAL_LENGTH = 3000


def book_of(documents: Sequence[Document], between: str = "\n\n") -> Document:
    starts = accumulate((len(each.text) + len(between) for each in documents), initial=0)
    mentions = (
        replace(mention, start=start + mention.start, end=start + mention.end)
        for start, each in zip(starts, documents, strict=False)
        for mention in each.mentions
    )
    return Document(between.join(each.text for each in documents), tuple(mentions))


def opening(book: Document, length: int) -> Document:
    return Document(book.text[:length], tuple(m for m in book.mentions if m.end <= length))


def odd_shapes(book: Document) -> dict[str, Document]:
    """Each is about as long as the book."""
    text, size = book.text, len(book.text)
    name = next(text[m.start : m.end] for m in book.mentions if m.end - m.start < 9)
    draw, words = random.Random(0), [word for word in text.split() if word.isalpha()]
    phrases = (draw.sample(words, 4) for _ in range(size // 32))
    defined = " ".join(f"{' '.join(each)} ({''.join(word[0] for word in each).upper()})" for each in phrases)

    def marked(whole: str, step: int, length: int) -> Document:
        return Document(whole, tuple(Mention(n, n + length) for n in range(0, len(whole) - length, step)))

    return {
        "one name again and again": marked(f"{name} " * (size // 9), len(name) + 1, len(name)),
        "no spaces": marked("".join(filter(str.isalpha, text)), 100, 8),
        "no sentence ends": replace(book, text=text.translate(str.maketrans(".!?\n", "    "))),
        "all capitals": replace(book, text="".join(letter.upper()[0] for letter in text)),
        "abbreviations": marked(defined, 100, 8),
        "brackets": marked("((a [b " * (size // 7), 100, 8),
        "a bracket, then spaces": marked(f"{name} (" + " " * size + name, size // 2, len(name)),
        "the longest mentions": marked(text, 5000, MAX_MENTION_LENGTH),
        "overlapping mentions": marked(text[: size // 20], 10, 1000),
    }


def table_of(linker: Linker, rows: int, columns: int) -> list[list[str]]:
    """Each two columns hold pairs of entities that the KB's commonest predicate joins."""
    labels, relations = linker.index.entities.labels, linker.index.relations
    pairs = relations.pairs[relations.predicates == relations.sizes.argmax()].tolist()
    random.Random(0).shuffle(pairs)
    cells = (labels[entity] for pair in cycle(pairs) for entity in (pair >> 32, pair & LOW))
    return [[f"Name {n}" for n in range(columns)], *(list(islice(cells, columns)) for _ in range(rows))]


def cost(call: Callable[[], object], patience: float) -> str:
    """Run it in a copy of this process. Memory is the most that it adds, without mapped files."""
    context = multiprocessing.get_context("fork")
    seconds = context.Value("d", -1)

    def timed() -> None:
        before = time.process_time()
        call()
        seconds.value = time.process_time() - before

    def private(process: psutil.Process) -> int:
        return (memory := process.memory_info()).rss - memory.shared

    start = peak = private(psutil.Process())
    (child := context.Process(target=timed)).start()
    while child.is_alive():
        with suppress(psutil.Error):
            peak = max(peak, private(process := psutil.Process(child.pid)))
            if process.cpu_times().user > patience:
                child.kill()
        child.join(0.02)
    if seconds.value < 0:
        return f"over {patience:g} s" if child.exitcode < 0 else "failed"
    return f"{seconds.value:.2f} s, {(peak - start) / MEGABYTE:.0f} MB"


def text_rows(linker: Linker, name: str, sizes: list[Document], method: str) -> Iterator[list]:
    linker.link(sizes[0].text[:200], method=method)  # what a first link loads is no part of the growth
    for task, documents in (("given", sizes), ("found", [Document(each.text) for each in sizes])):
        yield [f"{name}, {method}, {task}", *(partial(linker.link, d, method=method) for d in documents)]


def accuracies(linker: Linker, documents: Sequence[Document]) -> str:
    """Return the percentage right with an answer forced, and the F1 of found spans."""
    forced = [link for links in linker.link_all(documents, min_confidence=0) for link in links]
    gold = [mention.entities for each in documents for mention in each.mentions]
    right = [link.entity in entities for link, entities in zip(forced, gold, strict=True) if entities]
    hits = answers = 0
    for each, links in zip(documents, linker.link_all(each.text for each in documents), strict=True):
        at = {(mention.start, mention.end): mention.entities for mention in each.mentions}
        hits += sum(link.entity in at.get((link.start, link.end), ()) for link in links)
        answers += len(links)
    return f"{100 * sum(right) / len(right):.1f}, F1 {200 * hits / (answers + len(right)):.1f}"


def rows_of(part: str, linker: Linker, book: Document, methods: Sequence[str]) -> Iterator[list]:
    if part == "texts":
        lengths = [USUAL_LENGTH * 10**power for power in range(3)] + [len(book.text)]
        yield ["characters", *(f"{length:,}" for length in lengths)]
        for method in methods:
            yield from text_rows(linker, "prose", [opening(book, length) for length in lengths], method)
    elif part == "shapes":
        yield ["characters", f"{len(book.text) // 10:,}", f"{len(book.text):,}"]
        small, large = odd_shapes(opening(book, len(book.text) // 10)), odd_shapes(book)
        for method in methods:
            for name in small:
                yield from text_rows(linker, name, [small[name], large[name]], method)
    else:
        shapes = [(100, 6), (1000, 6), (10_000, 6), (100, 60), (100, 600), (5, 2000)]
        yield ["rows by columns", *(f"{rows:,} by {columns}" for rows, columns in shapes)]
        for method in methods:
            linker.link_table(table_of(linker, 3, 2), method=method)
            yield [method, *(partial(linker.link_table, table_of(linker, *s), method=method) for s in shapes)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("texts", "shapes", "tables", "accuracy"))
    parser.add_argument("linker", type=Path)
    parser.add_argument("gold", type=Path, nargs="*", help="annotated texts, which are joined into a book")
    parser.add_argument("--method", action="append", help="by default, auto")
    parser.add_argument("--length", type=int, default=3_000_000, help="the most characters of the book")
    parser.add_argument("--patience", type=float, default=120, help="the most CPU-seconds for one figure")
    given = parser.parse_args()
    linker, parts = Linker.open(given.linker), [each for file in given.gold for each in read_documents(file)]
    if given.part == "accuracy":
        print("apart:", accuracies(linker, parts), flush=True)
        for name, between in (("with blank lines", "\n\n"), ("with spaces", " ")):
            print(f"joined {name}:", accuracies(linker, [book_of(parts, between)]), flush=True)
    else:
        random.Random(0).shuffle(parts)  # so that the book's opening is like the rest of it
        for row in rows_of(
            given.part, linker, opening(book_of(parts), given.length), given.method or ["auto"]
        ):
            cells = (cell if isinstance(cell, str) else cost(cell, given.patience) for cell in row)
            print("|", " | ".join(cells), "|", flush=True)
