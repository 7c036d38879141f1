"""Put the endpoints, the playground and the guards together."""

import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from os import PathLike
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse

from router import __version__
from router.api import Router, engine_of
from router.errors import ConfigError
from router.server import playground
from router.server.bodies import Health
from router.server.catalog import CatalogReply, catalog_reply, with_labels
from router.server.endpoints import api_routes, error_schemas, security
from router.server.guard import Guard, allowed_hosts
from router.server.metrics import MEDIA_TYPE, metrics_of
from router.server.responses import EXCEPTION_HANDLERS, UNCACHED, Json
from router.settings import Settings
from router.taxonomy.taxonomy import Taxonomy

_HTML = {"content": {"text/html": {"schema": {"type": "string"}}}}
_TEXT = {"content": {"text/plain": {"schema": {"type": "string"}}}}


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Add the catalog's labels, and the token. `Guard` checks it, as a dependency would run after the body."""
        schema: dict[str, Any] = with_labels(super().openapi(), self.state.catalog)
        bearer = {"type": "http", "scheme": "bearer", "description": "ROUTER_TOKEN"}
        schema["components"]["securitySchemes"] = {"bearer": bearer}
        return schema


def create_app(
    router: Router | None = None,
    *,
    taxonomy: Taxonomy | str | PathLike[str] | None = None,
    token: str | None = None,
    hosts: Iterable[str] = (),
) -> FastAPI:
    """Build the HTTP API and the playground, as a FastAPI app to run or to mount.

    Args:
        router: The router to serve, which stays yours to close. By default, `Router.from_env()`.
        taxonomy: A `Taxonomy`, or the path of one, to serve at /v1/choose.
        token: The Bearer token that /metrics and every POST need. By default, `ROUTER_TOKEN`.
        hosts: The names to answer to. With none, that is loopback, or any name if there is a token.

    Raises:
        ConfigError: An argument cannot be used.
    """
    if router is not None and not isinstance(router, Router):
        raise ConfigError(f"router must be a Router, not {type(router).__name__}")
    token, names = _token(token), allowed_hosts(hosts)
    served = Router.from_env() if router is None else router
    routes = api_routes(engine_of(served), _loaded(taxonomy), needs_token=token is not None)
    page = playground.page(engine_of(served), needs_token=token is not None)
    metrics = metrics_of(engine_of(served).tally)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        if router is None:
            served.close()

    app = _App(
        title="router",
        summary="Tells a generation engine what a message wants before it spends a generation on it.",
        version=__version__,
        # FastAPI's docs pages load scripts from elsewhere. This turns them off, and the schema has its route below.
        openapi_url=None,
        lifespan=lifespan,
        redirect_slashes=False,
        responses=error_schemas(403),
        exception_handlers=EXCEPTION_HANDLERS,
    )
    app.state.catalog = served.catalog
    app.add_middleware(Guard, token=token, hosts=names)
    # Not `include_router`, which adds a second round of matching to every request.
    app.router.routes.extend(routes)

    @app.head("/", include_in_schema=False)
    @app.get("/", operation_id="playground", summary="The playground", response_class=Response, responses={200: _HTML})
    async def index() -> Response:
        return HTMLResponse(page.html, headers=page.headers)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", operation_id="health", summary="The server is up")
    async def health() -> Health:
        return {"status": "ok"}

    @app.get("/v1/catalog", operation_id="catalog", summary="The labels of outputs", response_model=CatalogReply)
    async def catalog() -> Response:
        return Json(catalog_reply(served.catalog))

    @app.get(
        "/metrics",
        operation_id="metrics",
        summary="Counts and latency, for Prometheus",
        response_class=Response,
        responses={200: _TEXT, **(error_schemas(401) if token else {})},
        openapi_extra=security(needs_token=token is not None),
    )
    def scrape() -> Response:
        # Not async, so it runs in a thread: it may read each worker's file.
        return Response(metrics.text(), headers=UNCACHED, media_type=MEDIA_TYPE)

    @app.get("/openapi.json", operation_id="schema", summary="This document", response_model=dict[str, Any])
    async def schema(request: Request) -> Response:
        return Json({**app.openapi(), "servers": [{"url": request.scope.get("root_path") or "/"}]})

    return app


def _token(token: str | None) -> str | None:
    if token is None:
        token = Settings.read().server_token()
    if token is not None and not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
        raise ConfigError("the token goes in a header, so it must be printable ASCII with no spaces, and not empty")
    return token


def _loaded(taxonomy: Taxonomy | str | PathLike[str] | None) -> Taxonomy | None:
    if isinstance(taxonomy, str | PathLike):
        return Taxonomy.load(taxonomy)
    if not isinstance(taxonomy, Taxonomy | None):
        raise ConfigError(f"taxonomy must be a Taxonomy or the path of one, not {type(taxonomy).__name__}")
    return taxonomy
