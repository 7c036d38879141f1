import json

import pytest
from typer.testing import CliRunner

from router import Router, Rule
from router.cli.app import app


@pytest.fixture
def write(tmp_path):
    """Writes rows as JSONL, or a text as it is."""

    def write(content, name="rows.jsonl", encoding="utf-8"):
        text = content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content)
        (path := tmp_path / name).write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def obedient():
    """A router whose answer a text's first word fixes, so that every figure can be counted by eye."""
    return Router(
        rules=[
            Rule("says-greeting", "^G ", kind="greeting"),
            Rule("says-question", "^Q ", kind="question", reposted=False),
            Rule("says-fix", "^F ", kind="action", action_type="fix_bug"),
        ]
    )


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **environment):
        return CliRunner().invoke(app, ["eval", *map(str, arguments)], env=environment, catch_exceptions=False)

    return run
