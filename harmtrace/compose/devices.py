"""Reads the names of the devices that a user asks for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from harmtrace.compose.soundness import is_aimless
from harmtrace.errors import HarmTraceError, expect
from harmtrace.model import Model, ModelLike
from harmtrace.model.choice import models_for
from harmtrace.model.device_names import device_named

DevicesLike: TypeAlias = str | Iterable[str] | None


def wished_devices(devices: DevicesLike, model: ModelLike) -> tuple[str, ...]:
    """Gives the full name of each device, and refuses unknown ones. Commas may separate several."""
    expect("devices", devices, Iterable | None, "a name or a list of names")
    found = []
    for each in [devices] if isinstance(devices, str) else devices or ():
        expect("a device", each, str, "its name")
        found += [_named(part, models_for(model)) for part in each.split(",")]
    return tuple(dict.fromkeys(found))


def _named(text: str, models: Sequence[Model]) -> str:
    known = {name for m in models for name, rules in m.devices.items() if not all(map(is_aimless, rules))}
    if (found := device_named(text.strip(), models)) and found.name in known:
        return found.name
    listed = ", ".join(sorted(known, key=str.casefold))
    raise HarmTraceError(
        f"there is no device {text!r:.40}: " + (f"choose from {listed}" if listed else "the model has none")
    )
