import pytest

from tests.support.provider import Provider


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    """Commands read the .env of the folder that they run in."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def provider():
    with Provider() as server:
        yield server


@pytest.fixture
def model(provider):
    """The flags that name the loopback provider."""
    return ["--llm", "openai/small", "--base-url", provider.url(), "--deadline", "30"]
