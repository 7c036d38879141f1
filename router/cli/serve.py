"""`router serve`: the HTTP API and the playground."""

import json
import os
import socket
from typing import TYPE_CHECKING, Annotated, Any

import typer

from router.cli import options
from router.cli.terminal import tell
from router.errors import ConfigError

if TYPE_CHECKING:
    from fastapi import FastAPI

# Each worker is a fresh process, which gets the flags through this variable.
_FLAGS = "_ROUTER_SERVE_FLAGS"


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any address but loopback needs ROUTER_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free port.")] = 8000,
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="Processes. They can share a Redis cache.")] = 1,
    taxonomy: options.TaxonomyFile = None,
    llm: options.Llm = None,
    base_url: options.BaseUrl = None,
    deadline: options.Deadline = None,
    max_concurrency: options.MaxConcurrency = None,
    cache: options.Cache = None,
    fixtures: options.Fixtures = None,
    fixture_mode: options.FixtureMode = None,
) -> None:
    """Serve the HTTP API and the playground."""
    # This comes before uvicorn, as it says which extra to install if either is missing.
    from router.server.bodies import MAX_DEADLINE_SECONDS
    from router.server.guard import is_loopback

    flags: dict[str, Any] = {
        "llm": llm,
        "base_url": base_url,
        "deadline": deadline,
        "max_concurrency": max_concurrency,
        "cache": cache,
        "fixtures": fixtures and str(fixtures),
        "fixture_mode": fixture_mode,
    }
    settings = options.read_settings(**flags)
    if settings.token is None and not is_loopback(host):
        raise ConfigError(f"--host {host!a} is not loopback, so others could spend your LLM money: set ROUTER_TOKEN")
    flags["taxonomy"] = taxonomy and str(taxonomy)
    # Built here even for several workers, so that a bad option is one message and no worker starts.
    app = _app(**flags)
    port = _free_port(host, port)
    os.environ[_FLAGS] = json.dumps(flags)

    import uvicorn

    tell(f"Playground and API at http://{f'[{host}]' if ':' in host else host}:{port}/ (Ctrl+C stops it)")
    uvicorn.run(
        app if workers == 1 else f"{__name__}:{worker_app.__name__}",
        factory=workers > 1,
        host=host,
        port=port,
        workers=workers,
        ws="none",
        # A request line is the client's own text, so it stays out of the log.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        # By default uvicorn kills a worker that takes 5 seconds to start, which on a busy machine is every worker.
        timeout_worker_healthcheck=60,
        # Long enough for any call. It only cuts off a client that never finishes sending.
        timeout_graceful_shutdown=int(max(MAX_DEADLINE_SECONDS, settings.deadline or 0)) + 5,
    )


def worker_app() -> "FastAPI":
    return _app(**json.loads(os.environ[_FLAGS]))


def _app(taxonomy: str | None, **flags: Any) -> "FastAPI":
    from router.server import create_app

    return create_app(options.build_router(**flags), taxonomy=taxonomy)


def _free_port(host: str, port: int) -> int:
    """Try the address first: uvicorn would exit with a status of its own, and would not tell a picked port."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return int(probe.getsockname()[1])
    except (OSError, TypeError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise ConfigError(f"cannot listen on {host!a} port {port}: {reason}. Try another --host or --port") from None
