"""The service's fixed figures. They are apart so that the command line can show them without Flask."""

MAX_BODY_MB = 10
TOKEN_VARIABLE = "DOSER_TOKEN"

THREADS_PER_WORKER = 24
MAX_PENDING_QUERIES = 16
"""Per worker. The threads that queries cannot take are always there for linking."""
