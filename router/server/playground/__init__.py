"""The playground: one page, with its style and its script put in line. It gets its labels from /v1/catalog."""

import json
from base64 import b64encode
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import NamedTuple

from router.cascade.gate import NEAR_TIE
from router.engine import Engine
from router.output.label_set import OUTPUT
from router.turn.decision import TURN

# Joined in this order into one module, so they share a scope and the page needs no other request or route for them.
_SCRIPTS = ("dom", "client", "examples", "conversation", "evidence", "path", "decision", "draw", "main")


class Page(NamedTuple):
    html: str
    headers: dict[str, str]


def page(engine: Engine, *, needs_token: bool) -> Page:
    """The page is public, so it holds nothing of the router's setup but its gates and which tiers it has."""
    facts = {
        "needsToken": needs_token,
        "hasLlm": engine.llm is not None,
        "hasEncoder": bool(engine.options.encoder),
        "gate": asdict(engine.gate),
        "lastGate": asdict(engine.last_gate(TURN)) | {"output": engine.last_gate(OUTPUT).output},
        "nearTie": NEAR_TIE,
    }
    style, script = _read("style.css"), "\n".join(_read(f"script/{name}.js") for name in _SCRIPTS)
    html = Template(_read("page.html")).substitute(
        style=style, script=script, facts=json.dumps(facts).replace("<", "\\u003c")
    )
    policy = (
        "default-src 'none'",
        f"script-src {_hashed(script)}",
        f"style-src {_hashed(style)}",
        "connect-src 'self'",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        # With this the browser itself refuses to read any string as markup.
        "require-trusted-types-for 'script'",
    )
    headers = {
        "content-security-policy": "; ".join(policy),
        "x-content-type-options": "nosniff",
        "referrer-policy": "same-origin",
        "cache-control": "no-cache",
    }
    return Page(html, headers)


def _read(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def _hashed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
