"""Everything that the library raises on purpose."""


class RouterError(Exception):
    """The root of the library's errors."""


class InputError(RouterError, ValueError):
    """A call's text, label or arguments cannot be used."""


class ConfigError(RouterError):
    """An option, rule, key or stored file cannot be used."""


class FixtureMiss(RouterError):
    """Replay has no recorded exchange for a request."""
