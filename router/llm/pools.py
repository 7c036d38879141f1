"""Gives a caller's HTTP client a twin with connections of its own.

A pooled connection belongs to the event loop that opened it, so the router's loop and the host's
must never share a pool. A plain new client would lose the caller's proxy, certificates, hooks and
transport. httpx has no public way to copy a client, hence the private names here.
"""

import copy
from contextlib import AsyncExitStack
from typing import Any


def twin(http: Any, cleanup: AsyncExitStack) -> Any:
    """A copy of `http` with empty pools, which `cleanup` closes. Nothing of the original is ever closed."""
    copied = copy.copy(http)
    copied._transport = _twin_transport(http._transport, cleanup)
    copied._mounts = {
        pattern: transport and _twin_transport(transport, cleanup) for pattern, transport in http._mounts.items()
    }
    copied.event_hooks = http.event_hooks  # The setter copies the lists.
    copied.follow_redirects = False
    # The SDKs' default client closes its transport when it is collected, and ours may be the caller's.
    copied._state = type(http._state).OPENED
    copied.aclose = _leave_open
    return copied


async def _leave_open() -> None:
    pass


def _twin_transport(transport: Any, cleanup: AsyncExitStack) -> Any:
    if hasattr(transport, "_connections") and hasattr(transport, "_requests"):
        pool = copy.copy(transport)
        pool._connections, pool._requests, pool._retries = [], [], 0
        cleanup.push_async_callback(pool.aclose)
        return pool
    if type(transport).__name__ == "AiohttpTransport":
        lazy = copy.copy(transport)
        # It makes its session on first use, from the caller's factory if there is one.
        lazy.client = transport.client if callable(transport.client) else None
        cleanup.push_async_callback(lazy.aclose)
        return lazy
    inner = {
        name: twinned
        for name, value in getattr(transport, "__dict__", {}).items()
        if hasattr(value, "handle_async_request") and (twinned := _twin_transport(value, cleanup)) is not value
    }
    if not inner:
        return transport  # No pool in it, as in a mock or an ASGI transport.
    wrapper = copy.copy(transport)
    vars(wrapper).update(inner)
    return wrapper
