"""Listening on a port, and saying where."""

import asyncio
import errno
import ipaddress
import secrets
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from messages import Message
from messages.errors import UnusableInputError
from referee.live.session import Session
from referee.live.tables import Tables
from referee.web.access import AccessControl, Role
from referee.web.app import create_app

THIS_COMPUTER, EVERYWHERE = "127.0.0.1", "0.0.0.0"
SECURE_PORT_STEP = 1000
TOKEN_BYTES = 16
LAST_REQUESTS_S = 8  # a fit by handles can take some seconds
LAST_ANSWERS_S = 0.5


def own_addresses() -> list[str]:
    """The likeliest first: homes and clubs use 192.168, where containers and tunnels seldom do."""
    own = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    addresses = [each for each in map(ipaddress.ip_address, own) if not (each.is_loopback or each.is_link_local)]
    return sorted(map(str, addresses), key=lambda host: (not host.startswith("192.168."), host.startswith("172.")))


class Server:
    """Takes its port at once, so that a busy one is reported before any other work. A context manager."""

    def __init__(self, port: int, *, lan: bool = False) -> None:
        self._token, self._own_token = (secrets.token_urlsafe(TOKEN_BYTES) for _ in Role)
        self._is_on_lan = lan
        try:
            _check_free(THIS_COMPUTER if lan else EVERYWHERE, port)
            self._socket = socket.create_server((EVERYWHERE if lan else THIS_COMPUTER, port))
        except OSError as error:
            code = "port.in_use" if error.errno == errno.EADDRINUSE else "port.unusable"
            raise UnusableInputError(Message(code, port=port)) from error
        self._port: int = self._socket.getsockname()[1]
        self._invited: dict[str, tuple[str, str]] = {}
        self._listeners, self._lock = ExitStack(), threading.Lock()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def url(self) -> str:
        """The owner's."""
        return f"http://{THIS_COMPUTER}:{self._port}/" + (f"?token={self._own_token}" if self._is_on_lan else "")

    def lan_urls(self) -> list[str]:
        return list(map(self._lan_url, own_addresses())) if self._is_on_lan else []

    @contextmanager
    def serving(self, session: Session) -> Iterator[Tables]:
        tables = Tables(session)
        app: ASGIApp = create_app(tables, lambda: self._invite(app))
        with tables, self._listeners:
            tokens = {self._own_token: Role.OWNER, self._token: Role.GUEST} if self._is_on_lan else {}
            self._listeners.enter_context(_listening(AccessControl(app, tokens), self._socket))
            try:
                yield tables
            finally:
                for each in tables:
                    each.is_over.set()

    def _lan_url(self, host: str) -> str:
        return f"http://{host}:{self._port}/?token={self._token}"

    def _invite(self, app: ASGIApp) -> list[tuple[str, str]]:
        """Without --lan, nothing listens beyond this computer until its own page asks for this."""
        with self._lock:
            addresses = own_addresses()
            for host in set(addresses) - self._invited.keys():
                with suppress(OSError):  # an adapter that is down
                    plain = self._lan_url(host) if self._is_on_lan else self._open(app, host, self._port, None)
                    self._invited[host] = (
                        plain,
                        self._open(app, host, self._port + SECURE_PORT_STEP, _certificate(host)),
                    )
            return [self._invited[host] for host in addresses if host in self._invited]

    def _open(self, app: ASGIApp, host: str, usual_port: int, certificate: Path | None) -> str:
        try:
            listening = socket.create_server((host, usual_port))
        except (OSError, OverflowError):
            listening = socket.create_server((host, 0))
        self._listeners.enter_context(_listening(AccessControl(app, {self._token: Role.GUEST}), listening, certificate))
        return f"{'https' if certificate else 'http'}://{host}:{listening.getsockname()[1]}/?token={self._token}"


def _certificate(host: str) -> Path:
    from referee.web.certificate import certificate_for  # which most runs need not load

    return certificate_for(host)


@contextmanager
def _listening(app: AccessControl, listening: socket.socket, certificate: Path | None = None) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,  # it would hold the token
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=LAST_REQUESTS_S,
        ssl_certfile=certificate,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=_run, args=(server, listening), name="server", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        while thread.is_alive():
            thread.join(LAST_ANSWERS_S)
            server.force_exit = not server.server_state.tasks  # an idle phone is slow to answer TLS's goodbye


def _check_free(host: str, port: int) -> None:
    """Windows and macOS let one program have a port on all addresses while another has it on localhost."""
    with socket.socket() as probe:  # it never listens, so no firewall asks about it
        if sys.platform != "win32":  # a port that was just given up is free; on Windows this would take a busy one
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))


def _run(server: uvicorn.Server, listening: socket.socket) -> None:
    # On Windows uvicorn would choose the Proactor loop, which stops listening when one phone hangs up early.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.serve([listening]))
