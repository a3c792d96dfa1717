"""The service's fixed figures. They are apart so that the command line can show them without Flask."""

MAX_BODY_MB = 32
TOKEN_VARIABLE = "DOSER_TOKEN"
METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

STOP_SECONDS = 30
"""How long a stop waits for requests in flight, on top of the time limit of a query."""
SILENT_SECONDS = 60
"""How long a caller may send nothing of a request that it has begun, or take nothing of its reply."""

THREADS_PER_WORKER = 500
"""Started as they are needed. Most only wait for their callers: `turns` decides how many work."""
MAX_PENDING_QUERIES = 16
"""Per worker, running or waiting."""
