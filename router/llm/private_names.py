"""Every use of a dependency's private names. tests/llm/test_private_names.py fails when one of them moves."""

import copy
from contextlib import AsyncExitStack
from typing import Any

TEXT_LOGGERS = ("instructor", "instructor.v2", "instructor.v2.retry", "openai._base_client", "anthropic._base_client")
"""These log the person's text at debug level, and instructor logs every failure as an error."""

LOADED_BY_THE_FIRST_REQUEST = ("anyio._backends._asyncio", "httpcore2._backends.anyio")


def copy_http_client(sdk_client: Any, cleanup: AsyncExitStack) -> Any:
    """A copy of an SDK client's HTTP client with empty pools, which `cleanup` closes. The original is left open.

    A pooled connection belongs to the event loop that opened it, so the router's loop and the host's must never share
    a pool. A new client would lose the caller's proxy, certificates, hooks and transport, and httpx cannot copy one.
    """
    http = sdk_client._client
    copied = copy.copy(http)
    copied._transport = _copy_transport(http._transport, cleanup)
    copied._mounts = {
        pattern: transport and _copy_transport(transport, cleanup) for pattern, transport in http._mounts.items()
    }
    copied.event_hooks = http.event_hooks  # The setter copies the lists.
    copied.follow_redirects = False
    # The SDKs' default client closes its transport when it is collected, and ours may be the caller's.
    copied._state = type(http._state).OPENED
    copied.aclose = _leave_open
    return copied


async def _leave_open() -> None:
    pass


def _copy_transport(transport: Any, cleanup: AsyncExitStack) -> Any:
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
        name: copied
        for name, value in getattr(transport, "__dict__", {}).items()
        if hasattr(value, "handle_async_request") and (copied := _copy_transport(value, cleanup)) is not value
    }
    if not inner:
        return transport  # No pool in it, as in a mock or an ASGI transport.
    wrapper = copy.copy(transport)
    vars(wrapper).update(inner)
    return wrapper
