"""The playground: one page, with its style, its script and the router's labels put in line."""

import json
from base64 import b64encode
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import NamedTuple

from router.api import Router
from router.cascade.gate import NEAR_TIE
from router.output.catalog import Complexity, Intent, Shape
from router.output.pins import PRESETS


class Page(NamedTuple):
    html: str
    headers: dict[str, str]


def page(router: Router, *, needs_token: bool) -> Page:
    """The page is public, so it holds nothing of the router's setup but its gate and whether it has an LLM."""
    facts = {
        "needsToken": needs_token,
        "hasLlm": router.llm is not None,
        "gate": asdict(router.gate),
        "nearTie": NEAR_TIE,
        "output_as": {preset.value: {"label": preset.label} for preset in PRESETS},
        **{
            name: {each.value: {"label": each.label, "description": each.description} for each in labels}
            for name, labels in (("intent", list(Intent)), ("complexity", list(Complexity)), ("shape", list(Shape)))
        },
    }
    style, script = _read("style.css"), _read("script.js")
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
    return Path(__file__).with_name(name).read_text("utf-8")


def _hashed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
