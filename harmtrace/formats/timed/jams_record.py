"""Parses a JAMS file, and checks its shape and its size."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from harmtrace.errors import HarmTraceError
from harmtrace.formats.timed.timeline import MAX_SECONDS
from harmtrace.validation import Explain, Location, parsed, validated

MAX_ANNOTATIONS = 50_000
MAX_BYTES = 128 * 2**20
MAX_VALUES = 12_000_000

_BATCH = 1000  # validated at once: the faults of a longer list would all be spelt out

T = TypeVar("T")


@dataclass
class LabelObservation:
    """This is an observation of a chord, a key or a section."""

    __pydantic_config__: ClassVar = {"allow_inf_nan": False}

    time: float
    value: str
    duration: float | None = None


@dataclass
class BeatPosition:
    """This is the place of a beat in its bar, with the lower number of the time signature."""

    position: float
    beat_units: float | None = None


@dataclass
class BeatObservation:
    """This is an observation of a beat."""

    time: float
    value: float | BeatPosition | None


@dataclass
class JamsAnnotation:
    """An annotation is a list of observations in one namespace.

    `data` is checked only when it is asked for, since most namespaces are of no use here.
    """

    namespace: str
    data: list[Any] | dict[str, Any]
    annotation_metadata: dict[str, Any] = field(default_factory=dict)
    sandbox: dict[str, Any] | None = None

    @cached_property
    def author(self) -> str:
        """Gives a text that is the same for all annotations by one annotator."""
        return repr(self.annotation_metadata.get("annotator"))

    @cached_property
    def rows(self) -> list[Any]:
        """Gives the observations unchecked, whether the layout is sparse or dense."""
        if isinstance(self.data, list):
            return self.data
        columns = self.data.values()  # the dense layout has a list for each field
        if len({len(each) if isinstance(each, list) else -1 for each in columns} - {self.size}):
            raise HarmTraceError("its lists differ in length", self.namespace)
        return [dict(zip(self.data, row, strict=True)) for row in zip(*columns, strict=True)]

    @property
    def size(self) -> int:
        """Counts the observations."""
        times = self.data.get("time") if isinstance(self.data, dict) else self.data
        return len(times) if isinstance(times, list) else 0

    def labels(self) -> list[LabelObservation]:
        """Gives the observations as labels."""
        return list(self._observations(list[LabelObservation]))

    def beats(self) -> list[BeatObservation]:
        """Gives the observations as beats."""
        return list(self._observations(list[BeatObservation]))

    def _observations(self, shape: type[list[T]]) -> Iterator[T]:
        what = f"{self.namespace} observation"
        for start in range(0, len(self.rows), _BATCH):
            batch: list[Any] = validated(shape, self.rows[start : start + _BATCH], explain_at(what, start))
            if not all(abs(row.time) <= MAX_SECONDS for row in batch):
                raise HarmTraceError(f"a time may be at most {MAX_SECONDS:,} seconds", self.namespace)
            yield from batch


@dataclass
class FileMetadata:
    """This holds the fields of `file_metadata` that are read."""

    __pydantic_config__: ClassVar = {"coerce_numbers_to_str": True}

    title: str | None = None
    artist: Any = None
    duration: Any = None


@dataclass
class _JamsFile:
    annotations: list[Any]
    file_metadata: FileMetadata = field(default_factory=FileMetadata)


def check_size(text: str, annotations: int = 0) -> None:
    """Refuses a JAMS file, whether read or written, that passes the limits."""
    if len(text) > MAX_BYTES or sum(map(text.count, ",[{")) > MAX_VALUES or annotations > MAX_ANNOTATIONS:
        raise HarmTraceError(
            f"a JAMS file may hold at most {MAX_BYTES // 2**20} MiB, {MAX_VALUES:,} values "
            f"and {MAX_ANNOTATIONS:,} annotations: split its songs among several files"
        )


def load_jams(text: str) -> tuple[list[JamsAnnotation], FileMetadata]:
    """Parses a JAMS file into its annotations and its metadata."""
    check_size(text)
    file = parsed(_JamsFile, text.replace("\xa0", " ").encode(errors="replace"), explain_at("JAMS"))
    check_size("", len(file.annotations))
    numbered = enumerate(file.annotations, 1)
    return [
        validated(JamsAnnotation, each, explain_at(f"annotation {n}")) for n, each in numbered
    ], file.file_metadata


def explain_at(what: str, start: int = 0) -> Explain:
    """Gives a maker of validation errors whose place starts with `what`. List items count on from `start`."""

    def explain(message: str, location: Location) -> HarmTraceError:
        steps = (str(start + step + 1) if isinstance(step, int) else step for step in location)
        return HarmTraceError(message, " ".join((what, *steps)))

    return explain
