"""Bytes to text."""

from sparql.errors import InputError


def decode(data: bytes, name: str, *, first_line: int = 1) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{name}, line {line}: the byte 0x{error.object[error.start]:02X} is not valid UTF-8. "
            "Save the input as UTF-8 (in Excel, as 'CSV UTF-8')."
        ) from None
