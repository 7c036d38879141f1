"""Stable hashes, which key the fixtures and the cache."""

import hashlib
import json
from functools import lru_cache

from pydantic import BaseModel

from router.llm.answers import wire_schema


def fingerprint(*parts: object) -> str:
    """A hash of JSON values, the same in every process and for every order of their keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@lru_cache(maxsize=256)
def prompt_fingerprint(system: str) -> str:
    # A checkout on Windows may turn the line ends of a prompt file.
    return fingerprint(system.replace("\r\n", "\n"))


@lru_cache(maxsize=256)
def schema_fingerprint(schema: type[BaseModel]) -> str:
    return fingerprint(_unordered(wire_schema(schema)))


def _unordered(node: object) -> object:
    """Every list in a wire schema is a set. `typing` hands out equal unions and literals in either order."""
    if isinstance(node, dict):
        return {key: _unordered(value) for key, value in node.items()}
    if isinstance(node, list):
        return sorted(map(_unordered, node), key=fingerprint)
    return node
