"""The service's fixed figures. They are apart so that the command line can show them without Flask."""

MAX_BODY_MB = 10
TOKEN_VARIABLE = "DOSER_TOKEN"
METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

STOP_SECONDS = 30
"""How long a stop waits for requests in flight, on top of the time limit of a query."""

THREADS_PER_WORKER = 24
MAX_PENDING_QUERIES = 16
"""Per worker. The threads that queries cannot take are always there for linking."""
