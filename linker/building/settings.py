"""How the vectors are trained."""

from dataclasses import asdict, dataclass, fields

from sparql.errors import InputError

_SHOWN_ONLY_WHEN_SET = ("cbow", "deepwalk")
"""The repr is in the keys of stored stages, which must hold for linkers built without these settings."""


@dataclass(frozen=True, slots=True, repr=False)
class Settings:
    """The defaults suit a laptop."""

    dimensions: int = 64
    window: int = 5
    negatives: int = 5
    epochs: int = 1
    steps_per_edge: int = 5
    """The thesis's θ = 5 |E| (6.2.2)."""
    context_dimensions: int = 100
    context_epochs: int = 10
    context_min_count: int = 2
    context_word_order: bool = False
    """Doc2Vec's PV-DM rather than PV-DBOW, which the thesis found better below 200 dimensions (7.4.4)."""
    seed: int = 1
    cbow: bool = False
    """Word2Vec's CBOW rather than skip-gram, which the thesis found better (8.4.6)."""
    deepwalk: bool = False
    """DeepWalk's walks rather than those of algorithm 1 (6.5.3)."""

    def __post_init__(self) -> None:
        for field in fields(self):
            least = 0 if field.name == "seed" or field.type is bool else 1
            value = getattr(self, field.name)
            if not (isinstance(value, int) and least <= value < 2**31):
                wanted = "True or False" if field.type is bool else f"a whole number from {least}"
                raise InputError(f"The setting {field.name} is {value!r}. Use {wanted}.")

    def __repr__(self) -> str:
        values = asdict(self).items()
        shown = (f"{name}={value!r}" for name, value in values if value or name not in _SHOWN_ONLY_WHEN_SET)
        return f"Settings({', '.join(shown)})"


PRESETS = {
    "laptop": Settings(),
    # Sections 6.5.1, 7.4.1 and 8.4.1.
    "thesis": Settings(
        dimensions=400,
        window=10,
        negatives=10,
        epochs=5,
        context_dimensions=1000,
        context_epochs=5,
        context_min_count=8,
        context_word_order=True,
    ),
}
