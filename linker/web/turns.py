"""How many requests a worker works on at once. Large ones queue apart, so that they never keep out the small.

A request takes its turn once its body is in, and gives it back before its reply is sent. So a slow caller
holds none.
"""

from threading import BoundedSemaphore

from flask import Flask, g, request

SMALL_TURNS = 16
LARGE_TURNS = 2
"""More would not end sooner, since they share one interpreter, and each would take its memory."""
LARGE_BYTES = 100_000
# A small file may unpack to a large table.
_LARGE_VIEWS = ("table.link", "api.link_file", "api.export")
# Queries have turns of their own, and a busy server must not seem dead.
_FREE_VIEWS = ("sparql.endpoint", "health", "metrics", "page.index", "page.static")


def take_turns(app: Flask) -> None:
    small, large = BoundedSemaphore(SMALL_TURNS), BoundedSemaphore(LARGE_TURNS)

    @app.before_request
    def wait_for_turn() -> None:
        if request.endpoint not in _FREE_VIEWS:
            turns = large if g.body_size > LARGE_BYTES or request.endpoint in _LARGE_VIEWS else small
            turns.acquire()
            g.turns = turns

    @app.teardown_request
    def end_turn(_: BaseException | None) -> None:
        if "turns" in g:
            g.pop("turns").release()
