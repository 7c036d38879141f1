"""A program written against a release keeps working, and what it uses is documented."""

import dataclasses
import enum
import inspect
import re
from pathlib import Path

import pytest
from pydantic import BaseModel

from router import Router
from tests.support.surface import exports, methods, surface

RELEASES = sorted(Path(__file__).with_name("stored").glob("surface-*.txt"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_all_that_a_release_offered_is_still_offered(release):
    assert sorted(set(release.read_text().splitlines()) - surface()) == []


def test_an_unknown_option_is_a_type_error():
    with pytest.raises(TypeError, match="gates"):
        Router(gates=None)


def callables():
    for name, value in exports().items():
        if callable(value):
            yield name, value
        if isinstance(value, type):
            yield from ((f"{name}.{attribute}", method) for attribute, method in methods(value).items())


@pytest.mark.parametrize(("name", "value"), list(callables()), ids=[name for name, _ in callables()])
def test_a_public_name_documents_itself_and_its_parameters(name, value):
    assert value.__doc__
    if isinstance(value, property) or (isinstance(value, type) and issubclass(value, Exception | enum.Enum)):
        return
    text = value.__doc__ + (value.__init__.__doc__ or "" if isinstance(value, type) else "")
    if isinstance(value, type) and issubclass(value, BaseModel):
        text = "".join(parent.__doc__ or "" for parent in value.__mro__)
        names = set(value.model_fields)
    elif name in ("router.Taxonomy", "router.Proposal"):
        names = {field.name for field in dataclasses.fields(value)} if dataclasses.is_dataclass(value) else set()
    else:
        names = set(inspect.signature(value).parameters) - {"self"}
    assert sorted(n for n in names if n[0] != "_" and not re.search(rf"\b{n}\b", text)) == []
