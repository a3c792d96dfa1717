"""`doser demo`."""

from importlib.resources import as_file, files

import click

from linker.cli.progress import shown_progress
from linker.cli.readable import readable_lines

_QUESTION = "Which stored documents mention a city in Texas?"
_QUERY = """\
PREFIX ex: <http://example.org/ontology/>
PREFIX kb: <http://example.org/kb/>
SELECT DISTINCT ?document ?city WHERE {
  ?mention itsrdf:taIdentRef ?city ; nif:referenceContext ?document .
  ?city a ex:City ; ex:locatedIn kb:Texas .
} ORDER BY ?document ?city"""


@click.command("demo")
def command() -> None:
    """Build the built-in sample, link its documents, and query the links."""
    from contextlib import ExitStack
    from dataclasses import replace

    from linker.api import Linker
    from linker.cli.summary import described
    from linker.documents.reading import read_documents

    with ExitStack() as stack:
        with shown_progress() as progress:
            linker = stack.enter_context(Linker.sample(progress))
        click.echo(f"\nBuilt the sample KB, which is model-written\n{described(linker.summary)}\n", err=True)
        path = stack.enter_context(as_file(files("ontologies").joinpath("sample/documents.jsonl")))
        results = list(linker.link_all(replace(document, mentions=None) for document in read_documents(path)))
        click.echo("\n".join(line for result in results for line in readable_lines(result)))
        linker.results.add(results)
        click.echo(f"{_QUESTION}\n\n{_QUERY}\n")
        click.echo(linker.results.query(_QUERY, format="tsv").body.decode())
