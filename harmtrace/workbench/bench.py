"""What a worker has at hand: the server's models and its songbook."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from harmtrace.errors import HarmTraceError
from harmtrace.model import Model, load_model
from harmtrace.model.loader import BUILT_IN
from harmtrace.workbench.songbooks import Songbook

AUTO = "auto"


class Lengthy(Exception):
    """A quick worker raises this for a job that would keep people who are typing waiting."""


class Models(NamedTuple):
    """The models that a request may name. It can never name a file, since a name is only looked up here."""

    by_name: Mapping[str, Model]
    default: Model | None  # None lets the chords choose

    @classmethod
    def load(cls, given: Sequence[str]) -> "Models":
        """Loads the built-in models, and those of `--model`. The first of those is the default."""
        by_name, loaded = {name: load_model(name) for name in BUILT_IN}, list(map(load_model, given))
        for name, model in zip(given, loaded, strict=True):
            by_name[PurePath(name).name] = model  # its folder is no business of the users
        return cls(by_name, next(iter(loaded), None))

    def named(self, name: str | None) -> Model | None:
        """Gives the model with this name, which may also be the one that its analyses bear."""
        if not name or name == AUTO:
            return None if name else self.default
        known = {model.name: model for model in self.by_name.values()} | dict(self.by_name)
        if name not in known:
            raise HarmTraceError(f"this server has no model {name!r}: it has {', '.join(self.by_name)}")
        return known[name]


class Bench(NamedTuple):
    """A job's surroundings. The quick workers, which follow the typing, have no songbook."""

    models: Models
    songbook: Songbook | None

    def need_time(self) -> None:
        """Passes the job on to a slow worker, unless this is one."""
        if self.songbook is None:
            raise Lengthy
