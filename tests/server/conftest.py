from contextlib import ExitStack

import pytest

from router import Router, Taxonomy
from router.server import create_app
from tests.support.provider import Provider
from tests.support.serving import serving


@pytest.fixture(autouse=True)
def _away_from_any_dotenv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A client of a server with no LLM and no token."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("server"))
        app = create_app(Router())
    with serving(app) as client:
        yield client


@pytest.fixture
def serve():
    """Starts a server with these arguments of `create_app`, and gives its client."""
    with ExitStack() as running:

        def start(router=None, **options):
            router = running.enter_context(router or Router())
            return running.enter_context(serving(create_app(router, **options)))

        yield start


@pytest.fixture
def provider():
    with Provider() as running:
        yield running


@pytest.fixture(scope="session")
def taxonomy():
    return Taxonomy.fit(
        {
            "refund": ["I want my money back", "refund my order", "please return my payment", "reimburse me"],
            "shipping": ["where is my parcel", "track my delivery", "when will the parcel arrive", "it has not come"],
        },
        patterns={"refund": [r"\brefund\b"]},
    )
