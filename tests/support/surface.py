"""The public surface as a set of lines. Run it on a release's checkout to pin that release in tests/stored/."""

import dataclasses
import enum
import inspect
import re
import typing
from importlib import import_module
from pathlib import Path

import typer
from pydantic import BaseModel

MODULES = ("router", "router.testing", "router.server", "router.evaluation")
# These are fitted with the weights, and the docs say that they move.
FITTED = ("Gate(turn", "Gate(output")


def exports():
    return {
        f"{name}.{export}": getattr(import_module(name), export)
        for name in MODULES
        for export in import_module(name).__all__
    }


def parameters(name, function):
    """Each parameter with its place or its default. Keywords of a `TypedDict` count one by one."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        line = f"{name}({parameter.name}"
        if parameter.kind is parameter.VAR_KEYWORD:
            arguments = typing.get_args(parameter.annotation)
            yield from (f"{name}({key}" for each in arguments for key in getattr(each, "__optional_keys__", ()))
        elif parameter.name not in ("self", "cls"):
            yield line
            if parameter.kind is not parameter.KEYWORD_ONLY:
                yield f"{line} at {place}"
            if parameter.default is not parameter.empty and not line.endswith(FITTED):
                yield f"{line}={parameter.default!r}"


def members(name, cls, seen):
    if cls in seen:
        return
    seen.add(cls)
    if issubclass(cls, enum.Enum):
        yield from (f"{name}.{member.name}={member.value!r}" for member in cls)
        return
    if issubclass(cls, BaseModel):
        cls.model_rebuild()
        for field, info in cls.model_fields.items():
            yield f"{name}.{field}"
            # A model that is not exported is known by the field that holds it.
            for inner in classes_in(info.annotation):
                yield from members(f"{name}.{field}", inner, seen - {inner})
    elif not issubclass(cls, Exception) and cls.__name__ not in ("Taxonomy", "Proposal"):
        yield from parameters(name, cls)
    if issubclass(cls, Exception):
        yield from (f"{name} is a {parent.__name__}" for parent in cls.__mro__[1:-2])
    if dataclasses.is_dataclass(cls):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(cls) if field.name[0] != "_")
    for attribute, value in methods(cls).items():
        yield f"{name}.{attribute}" + " is async" * inspect.iscoroutinefunction(value)
        if callable(value):
            yield from parameters(f"{name}.{attribute}", value)


def methods(cls):
    """The public methods and properties that the package itself defines."""
    own = [parent for parent in cls.__mro__ if parent.__module__.partition(".")[0] == "router"]
    kinds = (property, classmethod, staticmethod, type(methods))
    names = [name for parent in own for name, value in vars(parent).items() if isinstance(value, kinds)]
    return {name: getattr(cls, name) for name in names if name[0] != "_" and not name.startswith("model_")}


def classes_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel | enum.Enum):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from classes_in(argument)


def python():
    for name, value in exports().items():
        yield name
        if isinstance(value, type):
            yield from members(name, value, set())
        elif callable(value):
            yield from parameters(name, value)
    yield from (f"preset {preset.value} {preset.shape} {preset.content_mode}" for preset in exports()["router.PRESETS"])
    yield from members("stats()", type(exports()["router.Router"]().stats()), set())


def command_line():
    from router.cli.app import app

    group = typer.main.get_command(app)
    for name in group.list_commands(None):
        for parameter in group.get_command(None, name).params:
            flags = [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-")]
            yield from (f"router {name} {flag}" for flag in flags or ["ARGUMENT"])


def http():
    from router import Router, Taxonomy
    from router.server import create_app

    taxonomy = Taxonomy.load(Path(__file__).parents[1] / "stored" / "taxonomy-1.gz")
    schema = create_app(Router(), taxonomy=taxonomy).openapi()
    for path, verbs in schema["paths"].items():
        for verb, operation in verbs.items():
            yield f"{verb.upper()} {path}"
            for body in operation.get("requestBody", {}).get("content", {}).values():
                model = schema["components"]["schemas"][body["schema"]["$ref"].rpartition("/")[2]]
                yield from (f"{verb.upper()} {path} {field}" for field in model["properties"])


def settings_and_plugin():
    from router.settings import Settings
    from router.testing import plugin

    yield from (f"ROUTER_{name.upper()}" for name in Settings.model_fields)
    source = inspect.getsource(plugin)
    yield from (f"pytest {name}" for name in re.findall(r'add(?:option|ini)\(\s*"([\w-]+)', source))
    yield from (f"pytest fixture {name}" for name in re.findall(r"@pytest\.fixture\ndef (\w+)", source))


def surface():
    return {*python(), *command_line(), *http(), *settings_and_plugin()}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
