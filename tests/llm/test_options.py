import pickle
from dataclasses import FrozenInstanceError, replace

import pytest

from router.errors import ConfigError
from router.llm.config import LLM, check_cache_url


@pytest.mark.parametrize("model", ["gpt", "openai/", "acme/llama", "", None, 3])
def test_a_model_needs_a_known_provider_and_a_name(model):
    with pytest.raises(ConfigError, match="openai/MODEL"):
        LLM(model)


def test_a_model_name_may_hold_slashes():
    llm = LLM("openai/meta/llama")
    assert (llm.provider, llm.name) == ("openai", "meta/llama")


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *[("deadline", each) for each in (0, -1, float("inf"), float("nan"), "3", True, None)],
        *[("attempts", each) for each in (0, 1.5, True)],
        *[("base_url", each) for each in ("localhost:80", "ftp://x", "http://", "http://x:port", 1)],
        *[("api_key", each) for each in ("", "key\n", "clé", 7)],
        *[("params", each) for each in ([], {"stream": True}, {"a": object()}, {"extra_body": {"model": 1}})],
        ("max_concurrency", 0),
        ("max_tokens", -1),
        ("reliability", 1.1),
        ("fixtures", 3),
        ("fixture_mode", "play"),
        ("fixture_mode", "record"),
        ("structured", "yaml"),
        ("fallbacks", 3),
        ("fallbacks", [LLM("openai/b", fallbacks=["openai/c"])]),
    ],
)
def test_a_bad_option_is_named(option, value):
    with pytest.raises(ConfigError, match=option):
        LLM("openai/small", **{option: value})


def test_a_client_excludes_an_address_and_a_key():
    with pytest.raises(ConfigError, match="client"):
        LLM("openai/small", client=object(), api_key="k")


def test_repr_holds_no_secret():
    llm = LLM(
        "openai/small",
        base_url="https://me:SECRET@example.test/v1?key=SECRET",
        api_key="SECRET",
        params={"extra_headers": {"x-key": "SECRET"}},
        fallbacks=[LLM("anthropic/small", api_key="SECRET")],
    )
    assert "SECRET" not in repr(llm)
    assert "https://example.test/v1" in repr(llm)


def test_options_cannot_change():
    params = {"seed": 1}
    llm = LLM("openai/small", params=params)
    params["seed"] = 2
    assert llm.params == {"seed": 1}
    with pytest.raises(FrozenInstanceError):
        llm.deadline = 1
    with pytest.raises(TypeError):
        llm.params["seed"] = 3


def test_options_survive_pickle_and_replace():
    llm = LLM("openai/small", api_key="k", params={"seed": 1}, fallbacks=["anthropic/small"], fixtures="f")
    assert {pickle.loads(pickle.dumps(llm)), replace(llm)} == {llm}


def test_pickling_a_client_says_what_to_do():
    with pytest.raises(ConfigError, match="in each worker"):
        pickle.dumps(LLM("openai/small", client=object()))


@pytest.mark.parametrize("url", [None, "memory", "sqlite:///a.db", "redis://host", "rediss://:pw@host:1/2"])
def test_cache_urls_are_accepted(url):
    check_cache_url(url)


@pytest.mark.parametrize(
    "url", ["", "disk", True, "sqlite:///", "sqlite://a", "redis://", "redis://:SECRET@h:x", "redis://h/db"]
)
def test_a_bad_cache_url_is_refused_without_its_password(url):
    with pytest.raises(ConfigError, match="cache") as caught:
        check_cache_url(url)
    assert "SECRET" not in str(caught.value)
