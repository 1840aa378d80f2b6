"""The Jinja templates of all pages and pictures, with their style sheets and scripts.

Nearly all of them hold macros, so that any part of a page can be drawn alone. What a template writes is
escaped unless it is `Markup`, and its control characters are written out.
"""

import marshal
import re
from base64 import b64encode
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path

import jinja2
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup

from harmtrace.cache import kept
from harmtrace.render.symbols import engraved, engraved_prose
from harmtrace.render.terminal import inert

_FOLDER = Path(__file__).parent


@cache
def macro(template: str, name: str) -> Callable[..., Markup]:
    """Gives a macro of a template, such as `macro("html/sheet", "legend")`, to call as a function."""
    found: Callable[..., Markup] = getattr(_template(template).module, name)
    return found


# Between two keystrokes in the workbench, nearly all of a sheet and its tree stay as they were.
@lru_cache(maxsize=16384)
def drawn(template: str, name: str, *values: Hashable) -> Markup:
    """Gives what a macro makes of some values, and remembers it."""
    return macro(template, name)(*values)


def stream(template: str, **context: object) -> Iterator[str]:
    """Yields a whole template piece by piece, and reads the iterators in `context` only as it goes."""
    return map(str, _template(template).generate(context))


@cache
def asset(name: str) -> Markup:
    """Gives the text of a style sheet or of a script."""
    return Markup((_FOLDER / name).read_text("utf-8"))


def inlined(*scripts: str) -> Markup:
    """Joins some modules of JavaScript into one, in which they need not import each other."""
    return Markup(re.sub(r"(?m)^import .*\n", "", "".join(map(asset, scripts))))


@cache
def css_class(function: str) -> str:
    """Gives the name that a harmonic function has in style sheets, such as `dom` for `Dom`."""
    return re.sub("[^a-z0-9]", lambda other: f"_{ord(other[0]):x}", function.lower())


def _template(name: str) -> jinja2.Template:
    return _ENVIRONMENT.get_template(f"{name}.jinja")


def _policy_source(code: str) -> str:
    """Gives the words with which a content security policy allows exactly this style sheet or script."""
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'" if code else "'none'"


def _printable(value: object) -> object:
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value


class _JoinLines(Extension):
    """Drops a template's line breaks and indentation, which a browser would show as gaps.

    A line that starts with a letter, as an attribute does, is joined with one space.
    """

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        for token in stream:
            if token.type == "data":
                spaced = re.sub(r"\n\s*(?=[A-Za-z])", " ", token.value)
                token = token._replace(value=re.sub(r"\n\s*", "", spaced))
            yield token


class _CachedLoader(jinja2.FileSystemLoader):
    """Keeps compiled templates in the user's cache, as compiling takes far longer than drawing a song."""

    def load(
        self, environment: jinja2.Environment, name: str, globals: MutableMapping[str, object] | None = None
    ) -> jinja2.Template:
        source, file, _ = self.get_source(environment, name)
        key = f"{jinja2.__version__} {name} {source}"
        code = kept("template", key, lambda: marshal.dumps(environment.compile(source, name, file)))
        return jinja2.Template.from_code(environment, marshal.loads(code), globals or {})


_ENVIRONMENT = jinja2.Environment(
    loader=_CachedLoader(_FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_printable,
    extensions=[_JoinLines],
)
_ENVIRONMENT.globals.update(asset=asset, inlined=inlined)
_ENVIRONMENT.filters.update(
    engraved=engraved, engraved_prose=engraved_prose, css_class=css_class, policy_source=_policy_source
)
