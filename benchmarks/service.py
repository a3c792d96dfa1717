"""Measure what the service's guards, metrics and log add to a request, and time Spotlight's routes."""

import argparse
import statistics
import time
from pathlib import Path

from kb_store.scratch import scratch_folder
from linker.web.logs import log_to_standard_error
from linker.web.scratch import FigureFiles


def cpu_ms(call, times: int) -> float:
    """The median of 5 rounds. CPU time includes the log's thread."""
    rounds = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(times):
            assert call().status_code == 200
        rounds.append((time.process_time() - start) * 1000 / times)
    return statistics.median(rounds)


def main(directory: Path, text: str) -> None:
    from flask import Flask

    from linker import Linker
    from linker.web.app import create_app

    service = create_app(Linker.open(directory), token="token", allowed_origins=["https://tools.example"])
    clients = {"Flask alone": Flask(__name__).test_client(), "the service": service.test_client()}
    headers = {"Authorization": "Bearer token", "Origin": "https://tools.example"}
    for name, client in clients.items():
        client.application.add_url_rule("/nothing", "nothing", lambda: "")
        print(f"{name}: {cpu_ms(lambda client=client: client.get('/nothing', headers=headers), 2000):.2f} ms")

    def ask(route: str, words: list[str]):
        form = {"input": " ".join(words), "f": "text"} if "nif" in route else {"text": " ".join(words)}
        return lambda: clients["the service"].post(route, data=form, headers=headers)

    for length, times in (20, 50), (400, 10), (50_000, 1):
        words = text.split()[:length]
        for route in "/nif?store=false", "/rest/annotate", "/rest/candidates", "/rest/spot":
            print(f"{route}, {len(words):,} words: {cpu_ms(ask(route, words), times):.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="a built linker")
    parser.add_argument("text", type=Path, help="a file of plain text")
    arguments = parser.parse_args()
    log_to_standard_error()
    with scratch_folder() as scratch:
        FigureFiles(scratch, workers=1)
        main(arguments.directory, arguments.text.read_text())
