"""The base of the measures that can analyse each song under a model."""

from hashlib import sha256
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator

from harmtrace.measures.measure import Measure
from harmtrace.model import Model, key_weights, load_model
from harmtrace.model.digest import digest
from harmtrace.model.loader import as_it_is_now, is_built_in


def _known(model: Any) -> Model | str | None:
    """Checks a model. A name stays a name, so that another process loads the model for itself."""
    if model is None:
        return None
    loaded = load_model(model := as_it_is_now(model))
    return loaded.name if is_built_in(loaded) else model


ModelSetting = Annotated[Model | str | None, PlainValidator(_known), Field(repr=False)]


class Modelled(Measure):
    """A measure whose codes depend on a model."""

    model: ModelSetting

    @property
    def grammar(self) -> Model:
        """Gives the loaded model, or the default one if none is named."""
        return load_model(self.model)

    def with_model(self, model: Model | str | None) -> Self:
        """Gives the same measure under another model."""
        return self.model_copy(update={"model": _known(model)})

    @property
    def fingerprint(self) -> str:
        """Extends the fingerprint with the model and with the weights of the key finder."""
        settings = f"{super().fingerprint} {self.model and digest(self.grammar)}".encode()
        return sha256(settings + key_weights.FILE.read_bytes()).hexdigest()

    def for_scoring(self) -> Self:
        """Gives the measure without its model, so that workers need not have or run the model's code."""
        return self.with_model(type(self).model_fields["model"].default)
