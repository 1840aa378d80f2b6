"""A whole page. It is one file, whose policy lets it load nothing and run only its own script."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256

from markupsafe import Markup

from harmtrace.render.html.assets import asset
from harmtrace.render.html.markup import Content, tag, written


def page(title: str, *content: Content, css: str = "") -> str:
    return "".join(page_pieces(title, content, None, css))


def page_pieces(title: str, content: Iterable[Content], script: Markup | None, css: str) -> Iterator[str]:
    style = asset("fragments.css") + asset("page.css") + Markup(css)
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_digest(style)}"
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=f"{policy}; script-src {_digest(script)}"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", style),
    ]
    yield f'<!doctype html>\n<html lang="en">{tag("head", head)}<body><main class="harmtrace">'
    yield from map(written, content)
    yield f"</main>{tag('script', script, type='module') if script else ''}</body></html>"


def _digest(source: str | None) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'" if source else "'none'"
