"""Checks the `cache` option without loading or reaching any store."""

from importlib.util import find_spec
from urllib.parse import urlsplit

from router.errors import ConfigError

SQLITE = "sqlite:///"


def check_cache_url(url: object) -> None:
    """Raise `ConfigError` unless `url` names a cache. The message omits it, as it may hold a password."""
    if url is None or url == "memory":
        return
    if isinstance(url, str) and url.startswith(SQLITE):
        if url.removeprefix(SQLITE) in ("", ":memory:") or "\0" in url:
            raise ConfigError("A SQLite cache needs a file, as in sqlite:///cache.db")
        return
    if not isinstance(url, str) or not url.startswith(("redis://", "rediss://")):
        raise ConfigError('cache must be None, "memory", sqlite:///FILE or redis://HOST:PORT/DB')
    try:
        parts = urlsplit(url)
        valid = bool(parts.hostname) and parts.port != 0 and (parts.path.strip("/") or "0").isdecimal()
    except ValueError:
        valid = False
    if not valid:
        raise ConfigError("A Redis cache's URL must have the form redis://[:PASSWORD@]HOST[:PORT][/DB]")
    if find_spec("redis") is None:
        raise ConfigError(
            "A Redis cache needs the redis extra: install intent-shape-router[redis] from its path or git URL"
        )
