"""The root of the one error family. It lives here because every package may import this one."""


class DoserError(Exception):
    """A fault that the user can mend. The message names the place, the cause and the mend."""


class InputError(DoserError):
    """A file, request or argument is not what it should be."""
