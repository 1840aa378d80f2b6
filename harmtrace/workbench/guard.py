"""Refuses requests from other sites, for other hosts, or of too great a size, before they are read."""

import asyncio
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from harmtrace.workbench.requests import MAX_BODY_BYTES

_BODY_SECONDS = 60
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class _Refusal(Exception):
    """Its arguments are a status and a message."""


def is_loopback(host: str) -> bool:
    """Tells whether a name or an address can only be reached from this machine."""
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


class Guard:
    """Wraps the application of a server that listens on `host`."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._is_shared = app, not is_loopback(host)
        self._names = {host.lower(), (machine := socket.gethostname().lower()), f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Passes on a request that is allowed, and answers any other."""
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            await send(
                {**message, "headers": [*message["headers"], *_HEADERS]} if "status" in message else message
            )

        async def replay() -> Message:
            return whole.pop() if whole else await receive()

        try:
            self._check(scope["method"], headers := Headers(scope=scope))
            whole: list[Message] = [{"type": "http.request", "body": await _body(headers, receive)}]
        except _Refusal as refusal:
            status, words = refusal.args
            return await JSONResponse({"detail": words}, status)(scope, receive, send_with_headers)
        return await self._app(scope, replay, send_with_headers)

    def _check(self, method: str, headers: Headers) -> None:
        host = headers.get("host", "")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        # Another site can point a name of its own at this machine, but it cannot be an address.
        if not (is_loopback(name) or (self._is_shared and (_is_address(name) or name in self._names))):
            raise _Refusal(400, "this server does not answer to that host name")
        is_foreign = "origin" in headers and headers["origin"].partition("://")[2] != host
        is_foreign |= headers.get("sec-fetch-site") in ("cross-site", "same-site")
        follows_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if is_foreign and not follows_a_link:
            raise _Refusal(403, "this server does not answer requests from other sites")


async def _body(headers: Headers, receive: Receive) -> bytes:
    too_large = _Refusal(413, f"a request may hold at most {MAX_BODY_BYTES >> 20} MiB")
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body, more = bytearray(), True
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            while more:
                message = await receive()
                body += message.get("body", b"")
                more = message.get("more_body", False)
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
    except TimeoutError:
        raise _Refusal(408, f"a request must arrive within {_BODY_SECONDS} seconds") from None
    return bytes(body)
