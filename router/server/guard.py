"""Who may call. The server spends its owner's LLM money, and any web page can send requests to loopback."""

import hashlib
import hmac
import ipaddress
import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from fastapi import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from router.errors import ConfigError
from router.server.responses import error_response

# These spend nothing, and the playground must load before the person can enter a token in it.
_PUBLIC_PATHS = frozenset({"/", "/healthz", "/openapi.json", "/v1/catalog"})

_AUTHORITY = re.compile(rb"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")


class Guard:
    """Middleware that checks the Host, the Origin and the token on every path, before any of the body is read."""

    def __init__(self, app: ASGIApp, token: str | None, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, hosts
        self._token = None if token is None else _digest(token.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = dict(scope["headers"])
        host, origin = headers.get(b"host", b"").lower(), headers.get(b"origin")
        if not self._serves(_host_name(host), scope):
            advice = "is not among its hosts" if self._hosts else "is not loopback; set ROUTER_TOKEN to serve others"
            return error_response(403, f"this server does not answer to that Host, which {advice}")
        if origin is not None and not self._is_own(origin.lower().partition(b"://")[2], host):
            return error_response(403, "pages of another Origin may not call this server")
        if self._token is None or scope["path"].removeprefix(scope.get("root_path", "")) in _PUBLIC_PATHS:
            return None
        scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
        if hmac.compare_digest(_digest(given.strip()), self._token) and scheme.lower() == b"bearer":
            return None
        message = "send this server's token as Authorization: Bearer TOKEN"
        return error_response(401, message, {"www-authenticate": "Bearer"})

    def _serves(self, name: str, scope: Scope) -> bool:
        if self._hosts:
            return name in self._hosts
        if self._token is not None:
            # A page that rebinds its own name to this address still lacks the token.
            return True
        # Only a browser is bound to send a true Host, so the address that was reached counts too.
        return is_loopback(name) and not _is_public((scope.get("server") or ("",))[0])

    def _is_own(self, origin: bytes, host: bytes) -> bool:
        """A proxy may rewrite the Host, so a listed name will do too, on its scheme's own port."""
        return bool(origin) and (origin == host or origin.decode("latin-1") in self._hosts)


def allowed_hosts(hosts: Iterable[str]) -> frozenset[str]:
    """The given names as `Guard` compares them, or a `ConfigError`."""
    names = set()
    for host in [hosts] if isinstance(hosts, str) else hosts:
        name = _host_name(host.lower().encode(errors="replace")) if isinstance(host, str) else ""
        if not name or name != host.lower().strip("[]"):
            raise ConfigError(f"each of hosts must be a name such as app.example, with no scheme or port, not {host!r}")
        names.add(name)
    return frozenset(names)


def _digest(token: bytes) -> bytes:
    """Digests are all of one length, so comparing them does not give away the token's."""
    return hashlib.sha256(token).digest()


@lru_cache(maxsize=64)
def _host_name(authority: bytes) -> str:
    """The name in a lower-case Host header; empty if it is malformed."""
    match = _AUTHORITY.fullmatch(authority)
    return (match[1] or match[2]).decode() if match else ""


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host.lower() == "localhost" if address is None else address.is_loopback


def _is_public(host: str) -> bool:
    """False for a Unix socket's path too."""
    address = _address(host)
    return address is not None and not address.is_loopback


@lru_cache(maxsize=64)
def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
