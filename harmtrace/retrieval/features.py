"""Features are what is worked out once for each song: a measure's codes, or a summary of its analysis.

A feature's fingerprint is the one thing that says whether stored tables of it still hold.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from typing import ClassVar, TypeAlias

from attrs import frozen
from pydantic import BaseModel

from harmtrace.cache import code_digest
from harmtrace.generic import Node
from harmtrace.measures import MEASURES, Measure
from harmtrace.measures.modelled import Modelled
from harmtrace.measures.registry import label_of
from harmtrace.model import Model, ModelLike, load_model
from harmtrace.model.digest import digest
from harmtrace.model.loader import BUILT_IN, as_it_is_now
from harmtrace.retrieval.index_file import StoredFeature

_BY_THE_CHORDS = "default"  # the name of analyses for which no model was given


@frozen
class Encoding:
    """A measure's encoding of each song, in the column `codes`."""

    measure: Measure
    kind: ClassVar[str] = "codes"

    @property
    def name(self) -> str:
        """The name of the measure."""
        return self.measure.name

    @property
    def label(self) -> str:
        """The name, with any settings that are not the default."""
        return label_of(self.measure)

    @property
    def task(self) -> str:
        """The words for working it out."""
        return f"Encoding for {self.name}"

    @cached_property
    def may_be_cached(self) -> bool:
        """Whether no class or function of the user's has a part in the measure."""
        return _is_plain(self.measure)

    @cached_property
    def fingerprint(self) -> str | None:
        """A digest of all that the codes depend on. A user's measure vouches for its own code."""
        measure = self.measure
        if self.may_be_cached:
            settings = f"{type(measure)} {measure.model_dump_json(exclude={'model'})}"
        else:
            settings = measure.fingerprint
        return _fingerprint(settings, measure.model if isinstance(measure, Modelled) else None)


@frozen
class Analyses:
    """A summary of each song's analysis. With a `rule`, its nodes take the place of the devices."""

    model: ModelLike
    rule: type[Node] | None = None
    kind: ClassVar[str] = "analyses"
    task: ClassVar[str] = "Analysing"
    may_be_cached: ClassVar[bool] = True

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "model", as_it_is_now(self.model))

    @property
    def name(self) -> str:
        """The name of the model."""
        return _BY_THE_CHORDS if self.model is None else load_model(self.model).name

    label = name

    @cached_property
    def fingerprint(self) -> str | None:
        """A digest of all that the summaries depend on."""
        return None if self.rule else _fingerprint(self.kind, self.model)


SongFeature: TypeAlias = Encoding | Analyses


def _fingerprint(settings: str, model: ModelLike) -> str | None:
    """Gives None where the code that runs cannot be vouched for. Nothing is then stored."""
    parts = [code_digest(), settings, _BY_THE_CHORDS if model is None else digest(load_model(model))]
    return None if None in parts else sha256(ascii(parts).encode()).hexdigest()


def _is_plain(value: object) -> bool:
    if isinstance(value, BaseModel):
        return type(value).__module__.startswith("harmtrace.") and _is_plain(tuple(vars(value).values()))
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, float | int | str | Model)


def built_in_feature(stored: StoredFeature) -> SongFeature | None:
    """Gives the feature that an index names, if it is of a built-in measure and model with no settings."""
    return next(
        (each for each in _built_in() if (each.kind, each.label) == (stored.kind, stored.label)), None
    )


def _built_in() -> Iterator[SongFeature]:
    yield from map(Encoding, MEASURES.values())
    for model in (None, *BUILT_IN):
        yield Analyses(model)
        yield from (
            Encoding(each.with_model(model))
            for each in MEASURES.values()
            if model and isinstance(each, Modelled)
        )
