"""Checking a linker's folder, backing it up, and restoring it."""

from linker.upkeep.checking import check
from linker.upkeep.copying import backup
from linker.upkeep.restoring import restore

__all__ = ["backup", "check", "restore"]
