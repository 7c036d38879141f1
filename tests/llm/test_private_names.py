"""A failure here means that a dependency has moved a name that router/llm/private_names.py relies on."""

import ast
import logging
import sys
from contextlib import AsyncExitStack
from importlib import import_module
from pathlib import Path

import anthropic
import httpx2
import openai
import pytest

from router.llm import private_names
from tests.support.questions import ask


@pytest.mark.parametrize("name", private_names.LOADED_BY_THE_FIRST_REQUEST)
def test_the_modules_that_are_loaded_early_exist(name):
    import_module(name)


def test_the_filtered_loggers_are_ones_that_the_libraries_hold(gateway, server):
    for provider in ("openai", "anthropic"):
        ask(gateway(server.llm(provider)))
    modules = [
        each for name, each in list(sys.modules.items()) if name.startswith(("instructor", "openai", "anthropic"))
    ]
    held = {value.name for each in modules for value in vars(each).values() if type(value) is logging.Logger}
    assert held >= set(private_names.TEXT_LOGGERS)


@pytest.mark.parametrize("make", [openai.AsyncOpenAI, anthropic.AsyncAnthropic])
async def test_a_copied_client_has_pools_of_its_own(make):
    http = httpx2.AsyncClient(mounts={"all://mounted.test": httpx2.AsyncHTTPTransport()})
    async with http, AsyncExitStack() as cleanup:
        copied = private_names.copy_http_client(make(api_key="k", http_client=http), cleanup)
        # A name that was set but is no longer read would show up as an extra one.
        assert vars(copied).keys() - vars(http).keys() == {"aclose"}
        for ours, theirs in zip(*([each._transport, *each._mounts.values()] for each in (copied, http)), strict=True):
            assert vars(ours._pool).keys() == vars(theirs._pool).keys()
            assert ours._pool._connections is not theirs._pool._connections
            assert ours._pool._requests is not theirs._pool._requests


def test_no_other_file_of_the_tier_uses_a_private_attribute():
    used = [
        (file.name, node.attr)
        for file in Path(private_names.__file__).parent.glob("*.py")
        if file.name != "private_names.py"
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.startswith("__")
        if getattr(node.value, "id", None) not in ("self", "_running")
    ]
    assert used == []
