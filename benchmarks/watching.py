"""Running `doser build`, and watching its whole process tree step by step."""

import os
import re
import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.2
_DETAILS = re.compile(r"(?<=^Loading) .*|: \d+%$")
GIB = 1 << 30


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    private: int = 0
    """The peak of the memory that no file backs."""
    resident: int = 0
    """The peak with mapped files, which the system may drop."""
    disk: int = 0

    def add(self, other: Cost) -> None:
        self.wall, self.cpu = self.wall + other.wall, self.cpu + other.cpu
        for peak in ("private", "resident", "disk"):
            setattr(self, peak, max(getattr(self, peak), getattr(other, peak)))


def watched_build(directory: Path, *arguments: str | Path) -> dict[str, Cost]:
    """Return the cost of each step, and of "all". A worker's goes to the steps that it runs beside."""
    command = [sys.executable, "-P", "-c", "from linker.cli.main import main; main()", "build", directory]
    used, started = _children_cpu(), time.monotonic()
    build = psutil.Popen([*command, *arguments], stderr=subprocess.PIPE, text=True)
    lines, costs, whole = ["Starting"], {}, Cost()
    listener = threading.Thread(target=lambda: lines.extend(map(str.rstrip, build.stderr)))
    listener.start()
    while listener.is_alive():
        step = _DETAILS.sub("", lines[lines.index("") - 1 if "" in lines else -1])
        listener.join(_SECONDS_BETWEEN_SAMPLES)
        with suppress(psutil.Error):
            now = _sample(build, directory)
            now.wall, now.cpu = time.monotonic() - started - whole.wall, max(now.cpu - whole.cpu, 0)
            costs.setdefault(step, Cost()).add(now)
            whole.add(now)
    status = build.wait()
    whole.wall, whole.cpu = time.monotonic() - started, _children_cpu() - used
    if status:
        print_costs(costs | {"all, until it stopped": whole})
        sys.exit("\n".join(lines[-30:]))
    return costs | {"all": whole}


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _sample(build: psutil.Process, directory: Path) -> Cost:
    tree = [build, *build.children(recursive=True)]
    memory = [process.memory_info() for process in tree]
    return Cost(
        cpu=sum(sum(process.cpu_times()[:4]) for process in tree),
        private=sum(each.rss - getattr(each, "shared", 0) for each in memory),
        resident=sum(each.rss for each in memory),
        disk=_size(directory) + _size(directory.with_name(f".{directory.name}.building")),
    )


def _size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                size += Path(parent, name).stat().st_size
    return size


def print_costs(costs: dict[str, Cost]) -> None:
    print("| step | wall s | CPU s | private GiB | resident GiB | disk GiB |\n" + "|---" * 6 + "|")
    for step, cost in costs.items():
        sizes = " | ".join(f"{size / GIB:.2f}" for size in (cost.private, cost.resident, cost.disk))
        print(f"| {step} | {cost.wall:.1f} | {cost.cpu:.1f} | {sizes} |", flush=True)
