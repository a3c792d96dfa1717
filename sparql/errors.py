"""The root of the one error family. It lives here because every package may import this one."""


class DoserError(Exception):
    """A fault that the user can mend. The message names the place, the cause and the mend."""


class InputError(DoserError):
    """A file, request or argument is not what it should be."""


class NotFoundError(InputError):
    """Nothing is known by the name that was given."""


class TooLargeError(InputError):
    """An input is past a stated limit of size."""


class QueryError(InputError):
    """A query is not valid SPARQL, or asks for something that is refused."""


class QueryFormatError(QueryError):
    """The answer to a query cannot be written in any format that the caller takes."""


class QueryLimitError(DoserError):
    """A query needed more than it may use. Sending it again will not help."""


class BusyError(DoserError):
    """Other queries took every turn. Sending this one again later may help."""


class StorageError(DoserError):
    """What is on disk cannot be read or written."""


class DamagedStoreError(StorageError):
    """Oxigraph cannot read a store's files."""


def is_damage(error: OSError | RuntimeError) -> bool:
    """Whether Oxigraph found a store's files wrong or missing. It tells that only in words."""
    words = str(error).lower()
    return words.startswith(("corruption", "not able to find the string")) or (
        isinstance(error, OSError) and "no such file" in words
    )
