"""Test doubles and fixture tools for code that uses the router."""

from router.llm.fixtures import FixtureUse, watch_fixtures
from router.testing.fake import FakeLLM

__all__ = ["FakeLLM", "FixtureUse", "watch_fixtures"]
