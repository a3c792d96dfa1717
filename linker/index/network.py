"""The small neural network that scores candidates and spans, and a linker's trained copies of it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from linker.index.arrays import Floats, Ints

_BLOCK_ROWS = 200
"""So many rows of the hidden layer stay in the processor's cache."""


@dataclass(frozen=True, slots=True)
class Network:
    """A linear score plus one layer of hinges, half of them convex and half concave.

    The first few features are gates, which turn each hinge up or down. A hinge rises with its input,
    and neither a gate nor `outputs` is ever negative. So the score moves with any other feature in
    the direction that the signs of its weights give, whatever the rest are.
    """

    linear: Floats
    inputs: Floats
    biases: Floats
    gates: Floats
    outputs: Floats
    offset: Floats

    def layer(self, features: Floats) -> tuple[Floats, Floats]:
        """Return the hinges, and their gates, which range from 0 to 2."""
        hidden = features @ self.inputs
        hidden += self.biases
        floors, ceilings = _bounds(len(self.biases))
        np.minimum(np.maximum(hidden, floors, out=hidden), ceilings, out=hidden)
        gates = features[:, : len(self.gates)] @ self.gates
        np.tanh(gates, out=gates)
        gates += 1
        return hidden, gates

    def scores(self, features: Floats, layer: tuple[Floats, Floats] | None = None) -> Floats:
        if layer is None and len(features) > _BLOCK_ROWS:
            firsts = range(0, len(features), _BLOCK_ROWS)
            return np.concatenate([self.scores(features[first : first + _BLOCK_ROWS]) for first in firsts])
        hinges, gates = layer or self.layer(features)
        scores: Floats = features @ self.linear + (hinges * gates) @ self.outputs + self.offset
        return scores

    def parts(self) -> list[Floats]:
        return [getattr(self, field.name) for field in fields(self)]

    @classmethod
    def mean(cls, members: Sequence[Self]) -> Self:
        """Return one network whose score is the mean of theirs."""
        linear, inputs, biases, gates, outputs, offset = zip(
            *(member.parts() for member in members), strict=True
        )
        return cls(
            np.mean(linear, axis=0),
            np.hstack(inputs),
            np.hstack(biases),
            np.hstack(gates),
            np.hstack(outputs) / len(members),
            np.mean(offset, axis=0),
        )

    def as_json(self) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name).astype(float).round(4).tolist() for field in fields(self)
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(*(np.array(stored[field.name], np.float32) for field in fields(cls)))


@cache
def _bounds(hinges: int) -> tuple[Floats, Floats]:
    convex = np.arange(hinges) % 2 == 0
    return np.where(convex, 0, -np.inf).astype(np.float32), np.where(convex, np.inf, 0).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Ranker:
    """Three passes: by names, then twice with the context and the other mentions' probabilities."""

    first: Network
    second: Network
    third: Network


@dataclass(frozen=True, slots=True)
class CueCounts:
    """How often the corpus's spans with each cue were mentions."""

    codes: Ints
    hits: Floats
    chances: Floats
    rate: float
    """Over all spans."""


@dataclass(frozen=True, slots=True)
class SpottingModel:
    network: Network
    cues: CueCounts


@dataclass(frozen=True, slots=True)
class Models:
    ranker: Ranker
    spotter: SpottingModel

    @classmethod
    def from_json(cls, text: str) -> Self:
        networks = {name: Network.from_json(stored) for name, stored in json.loads(text).items()}
        no_cues = CueCounts(np.zeros(0, np.int64), np.zeros(0), np.zeros(0), 0.5)
        return cls(
            Ranker(networks["first"], networks["second"], networks["third"]),
            SpottingModel(networks["spotter"], no_cues),
        )


def shipped_weights() -> str:
    return files("ontologies").joinpath("weights/default.json").read_text(encoding="utf-8")
