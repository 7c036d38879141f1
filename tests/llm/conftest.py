import pytest

from router.llm.client import LLMClient
from tests.support.provider import PROVIDERS, Provider


@pytest.fixture(params=PROVIDERS)
def provider(request):
    return request.param


@pytest.fixture
def server():
    with Provider() as running:
        yield running


@pytest.fixture
def spare():
    with Provider() as running:
        yield running


@pytest.fixture
def gateway():
    """Builds gateways, and closes them after the test."""
    built = []

    def build(llm, cache=None):
        built.append(LLMClient(llm, cache))
        return built[-1]

    yield build
    for each in built:
        each.close()
