"""Who may ask, and for what. Never another site's page.

The owner is whoever sits at this computer. A guest has the link that is shared with phones. That link crosses the
network unencrypted, so it reaches only the match on the scoreboard, and removes nothing.
"""

import html
import ipaddress
import secrets
import socket
from collections.abc import Mapping
from enum import Enum, auto
from urllib.parse import urlsplit

from fastapi import Depends
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from messages import LANGUAGES, Message, translated
from messages.errors import UnusableInputError
from referee.scoring.uploads import MOST_VIDEO_BYTES
from referee.storage.backups import MOST_BACKUP_BYTES

MOST_REQUEST_BYTES = 16_000
MOST_UPLOAD_BYTES = {
    "/page/matches/": 100_000_000,  # a photo
    "/page/backup": MOST_BACKUP_BYTES,
    "/page/phone": 8_000_000,
    "/page/uploads/": MOST_VIDEO_BYTES,
}
PHONE_SIZED = '<!doctype html><meta name="viewport" content="width=device-width">'
SAFETY_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src blob:; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class Role(Enum):
    OWNER = auto()
    GUEST = auto()


class ForbiddenError(UnusableInputError):
    def __init__(self) -> None:
        super().__init__(Message("refusal.guest"))


def is_owner(request: HTTPConnection) -> bool:
    return request.scope.get("role") is Role.OWNER


async def check_owner(request: HTTPConnection) -> None:
    if not is_owner(request):
        raise ForbiddenError


OWNER_ONLY = [Depends(check_owner)]


class AccessControl:
    """ASGI middleware. With no tokens it answers only this computer, as the owner."""

    def __init__(self, app: ASGIApp, tokens: Mapping[str, Role]) -> None:
        self._app, self._tokens = app, tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        given = (each.encode() for each in _tokens(request))
        token = next((own for each in given for own in self._tokens if secrets.compare_digest(each, own.encode())), "")
        scope["role"] = self._tokens.get(token) if self._tokens else Role.OWNER
        refusal = self._refusal(request)

        async def send_safely(message: Event) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SAFETY_HEADERS)
                if token and not refusal and "token" in request.query_params:
                    headers.append("set-cookie", f"{_cookie(request)}={token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        await (refusal or self._app)(scope, receive, send_safely)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        host, length = request.headers.get("host", ""), request.headers.get("content-length", "0")
        if not self._is_ours(host):
            return PlainTextResponse("The referee does not answer to this name. Use the address that it printed.", 403)
        own_origin = f"{request.scope['scheme']}://{host}"
        if request.headers.get("origin", own_origin) != own_origin:
            return PlainTextResponse("Another site's page may not use the referee.", 403)
        if request.scope["role"] is None:
            texts = [translated(Message("refusal.no_token"), language) for language in LANGUAGES]
            if "text/html" in request.headers.get("accept", ""):  # a phone shows plain text too small to read
                return HTMLResponse("<p>".join([PHONE_SIZED, *map(html.escape, texts)]), 401)
            return PlainTextResponse("\n\n".join(texts), 401)
        limits = (most for path, most in MOST_UPLOAD_BYTES.items() if request.scope["path"].startswith(path))
        most = next(limits, MOST_REQUEST_BYTES) if request.scope["method"] == "PUT" else MOST_REQUEST_BYTES
        if "transfer-encoding" in request.headers or not length.isdecimal() or int(length) > most:
            return PlainTextResponse(f"A request must state its length, of {most} bytes at most.", 413)
        return None

    def _is_ours(self, host: str) -> bool:
        """Anybody can point a name of their own at this computer, but not a number."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            own = socket.gethostname().lower().removesuffix(".local")
            if name == "localhost" or (self._tokens and name in (own, f"{own}.local")):
                return True
            return ipaddress.ip_address(name).is_loopback or bool(self._tokens)
        except ValueError:
            return False


def _tokens(request: HTTPConnection) -> list[str]:
    bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
    return [request.query_params.get("token", ""), request.cookies.get(_cookie(request), ""), bearer]


def _cookie(request: HTTPConnection) -> str:
    """Cookies ignore ports, and a club may run one referee for each table."""
    return f"referee-{request.scope['server'][1]}"
