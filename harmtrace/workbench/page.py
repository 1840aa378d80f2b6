"""The workbench's page, with its style sheet and scripts. They are all made when the server starts."""

from typing import NamedTuple

from harmtrace.model.choice import models_for
from harmtrace.model.device_names import device_names
from harmtrace.music import Key
from harmtrace.render.symbols import engraved
from harmtrace.render.templates import asset, macro, stream
from harmtrace.workbench import saving, tunes
from harmtrace.workbench.bench import AUTO, Models
from harmtrace.workbench.requests import MAX_BODY_BYTES
from harmtrace.workbench.songbooks import Songbook

_STYLE_SHEETS = ("fragments.css", "page.css", "corpus.css", "matches.css", "workbench/workbench.css")
_SHARED_SCRIPTS = ("article", "player")
_SCRIPTS = (
    "main",
    "state",
    "storage",
    "server",
    "editor",
    "picking",
    "transport",
    "worksheet",
    "library",
    "files",
)


class Static(NamedTuple):
    """Something that the server always answers with."""

    content: str
    media_type: str


def statics(models: Models, songbook: Songbook, name: str) -> dict[str, Static]:
    """Gives all that a browser may fetch, by its address. `name` is the songbook's."""
    functions = dict.fromkeys(each for model in models.by_name.values() for each in model.functions)
    style = "".join(map(asset, _STYLE_SHEETS)) + str(macro("html/analysis", "function_colours")(functions))
    scripts = (*_SHARED_SCRIPTS, *(f"workbench/{name}" for name in _SCRIPTS))
    return {
        "/": Static(_page(models, songbook, name), "text/html"),
        "/style.css": Static(style, "text/css"),
        "/icon.svg": Static(asset("workbench/icon.svg"), "image/svg+xml"),
        **{f"/{name}.js": Static(asset(f"{name}.js"), "text/javascript") for name in scripts},
    }


def _page(models: Models, songbook: Songbook, name: str) -> str:
    modes = dict.fromkeys(mode.key() for model in models.by_name.values() for mode in model.modes)
    keys = {
        mode.name.partition(" ")[2]: [Key.of(tonic, mode.mode, mode.own_scale) for tonic in range(12)]
        for mode in modes
    }
    default = next((each for each, model in models.by_name.items() if model is models.default), AUTO)
    page = stream(
        "workbench/page",
        keys={mode: [(key.symbol, engraved(key.name)) for key in each] for mode, each in keys.items()},
        models=list(models.by_name),
        default_model=default,
        formats=saving.FORMATS,
        devices=device_names(models_for(models.default)),
        songbook=f"{name[:1].upper()}{name[1:]}" if name.startswith("the ") else name,
        opening=tunes.address_of(songbook.corpus[0]) if songbook.corpus else "#",
        most_bytes=MAX_BODY_BYTES * 2 // 3,  # Base64 adds a third
    )
    return "".join(page)
