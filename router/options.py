"""A router's options: the one model behind `Router(...)`, the `ROUTER_*` variables and a pickled router."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from os import PathLike
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, GetPydanticSchema, model_validator
from pydantic.dataclasses import dataclass
from pydantic_core import core_schema

from router.cascade.flow import Ask
from router.cascade.gate import Gate
from router.cascade.rules import Rule
from router.llm.config import LLM, check_cache_url
from router.output.catalog import Catalog
from router.validation import Text, must_be
from router.watch.observers import Callback

FilePath = str | PathLike[str]


def _instance(*types: Any) -> Any:
    """None, or an instance of one of these types, kept as it is."""
    return GetPydanticSchema(lambda *_: core_schema.is_instance_schema((*types, type(None))))


def _several(kind: Any) -> Any:
    """None, one value or many, as a tuple."""

    def listed(given: Any) -> tuple[Any, ...]:
        one = isinstance(given, kind) or not isinstance(given, Iterable)
        return () if given is None else (given,) if one else tuple(given)

    each = core_schema.tuple_schema([core_schema.is_instance_schema(kind)], variadic_item_index=0)
    return GetPydanticSchema(lambda *_: core_schema.no_info_before_validator_function(listed, each))


@dataclass(frozen=True, kw_only=True, repr=False, config=ConfigDict(defer_build=True))
class Options:
    """Set up a router. A bad option raises `ConfigError`.

    Args:
        llm: The model to ask when the local tiers are unsure: `"PROVIDER/MODEL"` or an `LLM`. By default, none.
        catalog: Your engine's own shapes, intents and matrix: a `Catalog`, a dict or the path of a YAML file.
        encoder: Whether unsure cases go to the fine-tuned encoder before the LLM, or a folder that holds one.
        gate: How sure a local answer must be to stand without the LLM.
        ask: Which decisions need the person's confirmation: the unsure ones, also all that start work, or none.
        when_unsure: The `handling` of a turn that stays unsure.
        prefixes: Text that the host puts before a message, beyond the forms that are recognised anyway.
        rules: Your own rules. They outrank everything but a call's pins.
        instructions: Text about your domain, added to the LLM's prompts.
        send_pasted: Whether the LLM also gets about 400 characters of the material pasted into a message.
        cache: Where the LLM's answers are kept: None, `"memory"`, or a `sqlite:///` or `redis://` URL.
        on_decision: One or more functions, sync or async, that get each decision.
        audit_rate: The share of sure decisions that the LLM checks in the background.
        traffic_log: A file to append the LLM's answers and people's confirmations to, for `router learn`.
        learned: A file of weights from `router learn`.
    """

    llm: Annotated[LLM | str | None, _instance(LLM, str), must_be('"PROVIDER/MODEL" or an LLM')] = field(
        default=None, kw_only=False
    )
    catalog: Annotated[
        Catalog | Mapping[str, Any] | FilePath | None,
        _instance(Catalog, Mapping, str, PathLike),
        must_be("a Catalog, a dict or the path of a YAML file"),
    ] = None
    encoder: Annotated[bool | FilePath | None, _instance(bool, str, PathLike), must_be("True, False or a folder")] = (
        False
    )
    gate: Annotated[Gate | None, _instance(Gate), must_be("a Gate")] = None
    ask: Ask = "unsure"
    when_unsure: Literal["answer", "work"] = "answer"
    prefixes: Annotated[Iterable[str], _several(str), must_be("a str, or several")] = ()
    rules: Annotated[Iterable[Rule], _several(Rule), must_be("a Rule, or several")] = ()
    instructions: Annotated[Text | None, must_be("a str")] = None
    send_pasted: Annotated[bool, Field(strict=True), must_be("True or False")] = False
    cache: Annotated[str | None, _instance(str), must_be("None, memory or a URL")] = "memory"
    on_decision: Annotated[Callback | Iterable[Callback] | None, _several(Callable), must_be("callable")] = None
    audit_rate: Annotated[float, Field(strict=True, ge=0, le=1), must_be("a number from 0 to 1")] = 0.0
    traffic_log: Annotated[FilePath | None, _instance(str, PathLike), must_be("a file's path")] = None
    learned: Annotated[FilePath | None, _instance(str, PathLike), must_be("the path of a file from `router learn`")] = (
        None
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.audit_rate and self.llm is None:
            raise ValueError("audit_rate needs an LLM to audit with")
        check_cache_url(self.cache)
        return self
