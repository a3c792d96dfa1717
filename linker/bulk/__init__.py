"""Linking a corpus of any size: in order, on many cores or a cluster, and on from where it was stopped."""

from linker.bulk.running import link_corpus
from linker.bulk.tally import Tally

__all__ = ["Tally", "link_corpus"]
