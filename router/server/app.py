"""Put the endpoints, the playground and the guards together."""

import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import cache
from os import PathLike
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException
from starlette.routing import Route

from router.api import Router, engine_of
from router.errors import ConfigError
from router.server import openapi, playground
from router.server.bodies import adapter
from router.server.endpoints import Api
from router.server.exchange import Exchange
from router.server.guard import Guard, host_name
from router.settings import Settings
from router.taxonomy.taxonomy import Taxonomy


def create_app(
    router: Router | None = None,
    *,
    taxonomy: Taxonomy | str | PathLike[str] | None = None,
    token: str | None = None,
    hosts: Iterable[str] = (),
) -> FastAPI:
    """The HTTP API and the playground, to run or to mount.

    `router` defaults to `Router.from_env()`, and `token` to `ROUTER_TOKEN`. `hosts` are the names
    to answer to; with none, that is loopback, or any name if there is a token.
    """
    if router is not None and not isinstance(router, Router):
        raise ConfigError(f"router must be a Router, not {type(router).__name__}")
    token, names = _token(token), _names(hosts)
    served = Router.from_env() if router is None else router
    endpoints = Api(served, _loaded(taxonomy)).endpoints()
    page = playground.page(served, needs_token=token is not None)

    # Load the weights and build the validators now, so that the first client does not wait for them.
    engine_of(served).prepare("route", "Write a list", {"escalate": "never"}, watched=False).run_sync()
    for endpoint in endpoints:
        adapter(endpoint.takes)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        if router is None:
            served.close()

    @cache
    def schema() -> dict[str, Any]:
        return openapi.document(endpoints, secured=token is not None)

    # FastAPI's own docs pages load scripts from elsewhere, and no `openapi_url` turns them off too.
    app = FastAPI(title="router", openapi_url=None, lifespan=lifespan, redirect_slashes=False)
    app.openapi = schema  # type: ignore[method-assign]
    app.add_middleware(Guard, token=token, hosts=names)
    app.router.routes.extend(Route(each.path, Exchange(each.handler), methods=["POST"]) for each in endpoints)

    @app.api_route("/", methods=["GET", "HEAD"])
    async def index() -> Response:
        return HTMLResponse(page.html, headers=page.headers)

    @app.api_route("/healthz", methods=["GET", "HEAD"])
    async def health() -> Response:
        return JSONResponse({"status": "ok"})

    @app.get("/openapi.json")
    async def described(request: Request) -> Response:
        return JSONResponse({**schema(), "servers": [{"url": request.scope.get("root_path") or "/"}]})

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        message = f"{error.detail.lower()}; /openapi.json lists what this server takes"
        return JSONResponse({"error": message}, error.status_code, error.headers)

    return app


def _token(token: str | None) -> str | None:
    if token is None and (secret := Settings.read().token) is not None:
        token = secret.get_secret_value()
    if token is not None and not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
        raise ConfigError("the token goes in a header, so it must be printable ASCII with no spaces, and not empty")
    return token


def _names(hosts: Iterable[str]) -> frozenset[str]:
    given = [hosts] if isinstance(hosts, str) else list(hosts)
    for host in given:
        if not isinstance(host, str) or not host or host_name(host.lower().encode(errors="replace")) != _bare(host):
            raise ConfigError(f"each of hosts must be a name such as app.example, with no scheme or port, not {host!r}")
    return frozenset(map(_bare, given))


def _bare(host: str) -> str:
    return host.lower().strip("[]")


def _loaded(taxonomy: Taxonomy | str | PathLike[str] | None) -> Taxonomy | None:
    if isinstance(taxonomy, str | PathLike):
        return Taxonomy.load(taxonomy)
    if not isinstance(taxonomy, Taxonomy | None):
        raise ConfigError(f"taxonomy must be a Taxonomy or the path of one, not {type(taxonomy).__name__}")
    return taxonomy
