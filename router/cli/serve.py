"""`router serve`: the HTTP API and the playground."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from router.cli import flags
from router.cli.terminal import print_error
from router.errors import ConfigError

if TYPE_CHECKING:
    from fastapi import FastAPI

    from router.settings import Settings

# Each worker is a fresh process, which gets the flags through this variable.
_FLAGS = "_ROUTER_SERVE_FLAGS"


@flags.with_flags(given=flags.llm_flags())
def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any address but loopback needs ROUTER_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free port.")] = 8000,
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="Processes. They can share a Redis cache.")] = 1,
    taxonomy: flags.TaxonomyFile = None,
    *,
    given: flags.Given,
) -> None:
    """Serve the HTTP API and the playground."""
    # This comes before uvicorn, as it says which extra to install if either is missing.
    from router.server.bodies import MAX_DEADLINE_SECONDS
    from router.server.guard import is_loopback

    settings = flags.read_settings(given)
    if settings.server_token() is None and not is_loopback(host):
        raise ConfigError(f"--host {host!a} is not loopback, so others could spend your LLM money: set ROUTER_TOKEN")
    taxonomy_file = str(taxonomy) if taxonomy else None
    # Built here even for several workers, so that a bad option is one message and no worker starts.
    app = _app(settings, taxonomy_file)
    port = _free_port(host, port)
    os.environ[_FLAGS] = json.dumps([given, taxonomy_file])

    import uvicorn

    print_error(f"Playground and API at http://{f'[{host}]' if ':' in host else host}:{port}/ (Ctrl+C stops it)")
    with _shared_metrics() if workers > 1 else nullcontext():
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


@contextmanager
def _shared_metrics() -> Iterator[None]:
    """Give the workers a folder for their counts, unless the owner has, so that each can report those of all."""
    from router.server.metrics import SHARED_FOLDER

    with TemporaryDirectory(prefix="router-metrics-") as folder:
        os.environ.setdefault(SHARED_FOLDER, folder)
        yield


def worker_app() -> "FastAPI":
    given, taxonomy = json.loads(os.environ[_FLAGS])
    return _app(flags.read_settings(given), taxonomy)


def _app(settings: "Settings", taxonomy: str | None) -> "FastAPI":
    from router.server import create_app

    return create_app(flags.build_router(settings), taxonomy=taxonomy)


def _free_port(host: str, port: int) -> int:
    """Try the address first: uvicorn would exit with a status of its own, and would not tell a picked port."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return int(probe.getsockname()[1])
    except (OSError, TypeError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise ConfigError(f"cannot listen on {host!a} port {port}: {reason}. Try another --host or --port") from None
