"""Dataclasses of arrays and tries as files, opened by memory map: no pickle, no wait, shared pages."""

from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from marisa_trie import Trie


def save(value: Any, folder: Path, name: str = "index") -> None:
    if is_dataclass(value):
        for field in fields(value):
            save(getattr(value, field.name), folder, f"{name}.{field.name}")
    elif isinstance(value, Trie):
        value.save(str(folder / f"{name}.marisa"))
    else:
        np.save(folder / f"{name}.npy", value, allow_pickle=False)


def load[Stored](kind: type[Stored], folder: Path, name: str = "index") -> Stored:
    loaded: Stored = _load(kind, folder, name)
    return loaded


def _load(kind: Any, folder: Path, name: str) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_load(field.type, folder, f"{name}.{field.name}") for field in fields(kind)))
    if kind is Trie:
        return Trie().mmap(str(folder / f"{name}.marisa"))
    # A plain view, because every operation on the np.memmap subclass pays for its hooks.
    array = np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
    return array if array.ndim else array.item()
