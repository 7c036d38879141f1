import os

import pytest
from huggingface_hub import try_to_load_from_cache

from router import Taxonomy
from tests.support.shop import DESCRIPTIONS, EXAMPLES, PATTERNS

ENCODER = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="session")
def shop():
    return Taxonomy.fit(EXAMPLES, descriptions=DESCRIPTIONS, patterns=PATTERNS)


@pytest.fixture(scope="session")
def encoder():
    if not all(isinstance(try_to_load_from_cache(ENCODER, file), str) for file in ("onnx/model.onnx", "config.json")):
        assert os.environ.get("CI") != "true", f"{ENCODER} is not in the hub's cache"
        pytest.skip(f"{ENCODER} is not in the hub's cache, and tests may not download it")
    return ENCODER
