"""The command `harmtrace serve`."""

import os
import socket
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from threading import Thread
from typing import Annotated

import click

from harmtrace.cli.corpus_options import CorporaOrExamples, corpus_name, execution, read_corpus
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.options import MODELS, From, Jobs, NotationNames, model_named
from harmtrace.cli.parameters import option
from harmtrace.errors import HarmTraceError

_PORT = 8440  # A browser keeps a user's tunes by the port, so it should be the same each time.


def serve(
    corpus: CorporaOrExamples,
    port: Annotated[int, option("N", "With 0, any free port.", type=click.IntRange(0, 65535), default=_PORT)],
    host: Annotated[str, option("H", "With 0.0.0.0, other machines can use it too.", default="127.0.0.1")],
    no_browser: Annotated[bool, option(help="Only print the address.")],
    model: Annotated[Sequence[str], option("M", f"{MODELS} Repeat for more; the first is the default.")],
    from_: From,
    notation: NotationNames,
    jobs: Jobs,
) -> None:
    """Open the workbench in a browser: type or drop a chart, see why, correct it, and hear it."""
    try:
        from harmtrace.workbench import server, songbooks
    except ModuleNotFoundError:
        raise HarmTraceError("serve needs the app extra: pip install '.[app]' in the checkout") from None
    for name in model:
        model_named(name)
    with _listener(host, port) as listener:
        # A file that cannot be read is reported, and is no reason to do without the others.
        songbook = songbooks.Songbook(read_corpus(Inputs(None, False, from_, notation), corpus))
        songbook.prepare(next(iter(model), None), execution(jobs))

        def ready() -> None:
            address = _address(host, listener)
            print(f"The workbench is at {address} - press Ctrl-C to stop it.", flush=True)
            if not no_browser:
                Thread(target=webbrowser.open, args=[address], daemon=True).start()

        with suppress(KeyboardInterrupt):
            server.serve(listener, host, model, songbook, corpus_name(corpus), ready)


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "it is not known"
        raise HarmTraceError(
            f"cannot listen on {host}, port {port}: {cause}; try another --port or --host"
        ) from None


def _address(host: str, listener: socket.socket) -> str:
    bound, port, *_ = listener.getsockname()
    name = socket.gethostname() if ip_address(bound).is_unspecified else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"
