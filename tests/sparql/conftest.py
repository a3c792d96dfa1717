import socket

import pytest
from pyoxigraph import RdfFormat, Store

QUADS = """
@prefix : <http://example.org/> .
:places { :ulm :name "Ulm" ; :population 129000 . :ulm :note "line\\r\\nbreak" }
:people { :mara :name "Mara"@en ; :bornIn :ulm . :mara :note "form\\ffeed" }
"""


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    opened = Store(folder)
    opened.load(QUADS, RdfFormat.TRIG)
    opened.flush()
    return folder


@pytest.fixture
def listener():
    """A port on loopback, on which nobody may have called by the end of the test."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
