"""The files that a linker is built from, and which of them a file given later stands for."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from sparql.errors import InputError


@dataclass(frozen=True, slots=True)
class InputFile:
    name: str
    """Unique within the linker: the file's name, numbered if another input has it too."""
    path: str
    digest: str
    relative_path: str = ""
    """From the linker's folder. It still holds when the two are moved or copied together."""
    from_folder: bool = False
    """Whether it was found in a folder, and so leaves the linker when it leaves that folder."""
    optional: bool = False
    """Of a source: whether it only adds to the entities of others."""
    reading: tuple[str, ...] = ()
    """Of a source: what, beside its bytes, decided its triples. Format 1 left this empty."""


Inputs = Mapping[str, Sequence[InputFile]]
"""By kind: sources, corpora and name tables."""


def without(inputs: Inputs, names: Collection[str]) -> Inputs:
    """A name is an input's own, or else that of the folder that it was found in."""
    known = {file.name: file for files in inputs.values() for file in files}
    removed: set[str] = set()
    for name in names:
        inside = {own for own, file in known.items() if file.from_folder and _is_below(Path(file.path), name)}
        removed |= {name} if name in known else inside
        if name not in known and not inside:
            raise InputError(
                f"There is no input {name!r} to remove. There are: {', '.join(known) or 'none'}."
            )
    return {kind: [file for file in files if file.name not in removed] for kind, files in inputs.items()}


def _is_below(path: Path, folder: str) -> bool:
    return path.parent.name == folder.rstrip("/") or path.parent == Path(folder).resolve()


def with_files(
    inputs: Inputs, kind: str, given: Iterable[InputFile], directory: Path, folders: Sequence[Path] = ()
) -> Inputs:
    """Add files of one kind. Those given again replace their predecessors, and so do whole `folders`."""
    arrivals = {file.path: file for file in given}

    def places(file: InputFile) -> list[Path]:
        return [Path(file.path), Path(os.path.normpath(directory / file.relative_path))]

    def has_left_its_folder(file: InputFile) -> bool:
        return file.from_folder and any(
            place.is_relative_to(folder) for place in places(file) for folder in folders
        )

    successors: dict[str, InputFile] = {}

    def pair_by(key: Callable[[InputFile], str], known: Iterable[InputFile]) -> None:
        waiting = {key(file): file for file in known if file.name not in successors}
        for new in list(arrivals.values()):
            if old := waiting.pop(key(new), None):
                del arrivals[new.path]
                successors[old.name] = replace(
                    new, name=old.name, from_folder=new.from_folder or old.from_folder
                )

    known = inputs[kind]
    pair_by(lambda file: file.path, known)
    pair_by(lambda file: file.relative_path, known)
    # Equal content shows a move only if the original is gone. A copy may go its own way later.
    gone = [file for file in known if not any(place.is_file() for place in places(file))]
    pair_by(lambda file: f"{file.digest} {Path(file.path).name}", gone)
    new_digests = {file.digest for file in arrivals.values()}
    renamed = {file.name for file in gone if file.digest in new_digests}

    files = [
        successors.get(file.name, file)
        for file in known
        if file.name in successors or not (file.name in renamed or has_left_its_folder(file))
    ]
    taken = {file.name for others in {**inputs, kind: files}.values() for file in others}
    for file in arrivals.values():
        names = (f"{file.name}-{number}" if number > 1 else file.name for number in count(1))
        files.append(replace(file, name=next(name for name in names if name not in taken)))
        taken.add(files[-1].name)
    return {**inputs, kind: files}


def changes(before: Sequence[InputFile], after: Sequence[InputFile]) -> dict[str, str]:
    """Return for each name whether it was added, replaced, kept or removed."""
    digests = {file.name: file.digest for file in before}
    found = dict.fromkeys(digests, "removed")
    for file in after:
        if file.name not in digests:
            found[file.name] = "added"
        else:
            found[file.name] = "kept" if digests[file.name] == file.digest else "replaced"
    return found
