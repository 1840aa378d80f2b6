"""The addresses that the server answers, and the job that each of them runs."""

import json
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel

import harmtrace
from harmtrace.analysis.schema import AnalysisData
from harmtrace.errors import HarmTraceError
from harmtrace.render.terminal import inert
from harmtrace.workbench import editor, library, marking, page, readings, requests, saving, versions
from harmtrace.workbench.bench import Models
from harmtrace.workbench.guard import Guard
from harmtrace.workbench.songbooks import Songbook
from harmtrace.workbench.workers import Unanswered, Workers


class Problem(BaseModel):
    """Why a request was refused, in words for its user."""

    detail: str


def serve(
    listener: socket.socket,
    host: str,
    models: Sequence[str],
    songbook: Songbook,
    name: str,
    ready: Callable[[], None],
) -> None:
    """Answers on a socket that is bound to `host`, until it is interrupted. It calls `ready` once it can.

    `models` are names as `--model` takes them, and `name` is the songbook's.
    """
    workers = Workers(models, songbook)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            await workers.start()
            ready()
            yield
        finally:
            workers.close()

    # FastAPI's pages of documentation would load their scripts from the internet.
    app = FastAPI(
        title="HarmTrace", version=harmtrace.__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    for routes in (_for_programs(workers), _for_the_page(workers)):
        app.include_router(routes, responses={422: {"model": Problem}, 503: {"model": Problem}})
    for address, static in page.statics(Models.load(models), songbook, name).items():
        app.add_route(address, _answering_with(static), include_in_schema=False)
    for kind in (HarmTraceError, RequestValidationError, Unanswered):
        app.add_exception_handler(kind, _problem)
    config = uvicorn.Config(Guard(app, host), log_level="warning", ws="none", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])


def _for_programs(workers: Workers) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["For programs"])

    @routes.post("/analyse", response_model=AnalysisData)
    async def analyse(tune: requests.Tune) -> Response:
        """Gives a tune's analysis, as `harmtrace analyse --format json` does."""
        return Response(await workers.quickly(editor.analysis_json, tune), media_type="application/json")

    @routes.post("/save", response_class=Response)
    async def save(request: requests.Saving) -> Response:
        """Gives a tune or its analysis as a file. The header `Losses` lists, in JSON, what it cannot hold."""
        content, losses = await workers.slowly(saving.saved, request)
        return Response(
            content, headers={"Losses": json.dumps(losses)}, media_type="application/octet-stream"
        )

    return routes


def _for_the_page(workers: Workers) -> APIRouter:
    routes = APIRouter(prefix="/workbench", tags=["For the workbench's own page, and liable to change"])

    @routes.post("/sheet")
    async def sheet(typing: requests.Typing) -> editor.Editing:
        """Gives the sheet and the slips of what has been typed."""
        return await workers.quickly(editor.editing, typing)

    @routes.post("/marks")
    async def marks(worksheet: requests.Worksheet) -> dict[int, marking.Mark]:
        """Marks a student's numerals."""
        return await workers.quickly(marking.marks, worksheet)

    @routes.post("/readings", response_class=HTMLResponse)
    async def choices(passage: requests.Passage) -> str:
        """Lists the readings of a passage."""
        return await workers.slowly(readings.choices, passage)

    @routes.post("/versions", response_class=HTMLResponse)
    async def reharmonise(request: requests.Reharmonising) -> str:
        """Shows reharmonisations of a passage."""
        return await workers.slowly(versions.versions, request)

    @routes.post("/open")
    async def open_files(books: requests.Books) -> library.Opened:
        """Reads files."""
        return await workers.slowly(library.opened, books)

    @routes.post("/titles", response_class=HTMLResponse)
    async def titles(request: requests.Titles) -> str:
        """Lists a songbook's tunes."""
        return await workers.slowly(library.titles, request)

    @routes.post("/matches", response_class=HTMLResponse)
    async def matches(request: requests.Pattern) -> str:
        """Shows where a device or some numerals occur."""
        return await workers.slowly(library.matches, request)

    @routes.post("/similar", response_class=HTMLResponse)
    async def similar(request: requests.Similar) -> str:
        """Shows the tunes that share a passage."""
        return await workers.slowly(library.similar, request)

    return routes


def _answering_with(static: page.Static) -> Callable[[Request], Response]:
    return lambda _: Response(str(static.content), media_type=static.media_type)


def _problem(_: Request, error: Exception) -> Response:
    words = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:2])) if first["type"] != "json_invalid" else ""
        words = f"{field}: {first['msg']}" if field else "send a JSON object, as application/json"
    # The message may quote half of a surrogate pair, which has no UTF-8.
    return JSONResponse({"detail": inert(words)}, 503 if isinstance(error, Unanswered) else 422)
