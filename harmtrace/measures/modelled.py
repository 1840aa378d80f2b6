"""The measures that analyse each song, and so depend on a model."""

from hashlib import sha256
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator

from harmtrace.measures.measure import Measure
from harmtrace.model import Model, key_weights, load_model
from harmtrace.model.digest import digest
from harmtrace.model.loader import as_it_is_now, is_built_in


def _known(model: Any) -> Model | str | None:
    """A name stays a name, so that another process loads the model for itself."""
    if model is None:
        return None
    loaded = load_model(model := as_it_is_now(model))
    return loaded.name if is_built_in(loaded) else model


ModelSetting = Annotated[Model | str | None, PlainValidator(_known), Field(repr=False)]


class Modelled(Measure):
    model: ModelSetting

    @property
    def grammar(self) -> Model:
        return load_model(self.model)

    def with_model(self, model: Model | str | None) -> Self:
        return self.model_copy(update={"model": _known(model)})

    @property
    def fingerprint(self) -> str:
        own = f"{super().fingerprint} {self.model and digest(self.grammar)}".encode()
        return sha256(own + key_weights.FILE.read_bytes()).hexdigest()

    def for_scoring(self) -> Self:
        """Without the model, whose code the workers then need neither have nor run."""
        return self.with_model(type(self).model_fields["model"].default)
