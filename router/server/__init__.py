"""The HTTP API and the playground, as an ASGI app."""

from importlib.util import find_spec

from router.errors import ConfigError

if not all(map(find_spec, ("fastapi", "prometheus_client", "uvicorn"))):
    raise ConfigError("The server needs the server extra: install intent-shape-router[server] from its path or git URL")

from router.server.app import create_app

__all__ = ["create_app"]
