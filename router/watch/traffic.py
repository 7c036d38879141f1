"""The opt-in traffic log that `router learn` reads: one JSON object a line, each with the format's version."""

import json
import logging
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from router.cascade.decision import Source
from router.cascade.flow import Case
from router.cascade.proposal import Proposable, label_set_of
from router.errors import ConfigError
from router.text.host import own_spans

VERSION = 1

_HEAD, _TAIL = 3000, 1000
# An answer given within these limits says what the caller allowed, not what the text wants.
_NARROWING = frozenset({"shape", "content_mode", "shapes"})

logger = logging.getLogger("router")


def labels_hash(labels: Sequence[str]) -> str:
    """Tells the choices of one taxonomy from another's, and from its own narrowed calls."""
    return sha256(json.dumps(sorted(labels)).encode()).hexdigest()[:16]


class TrafficLog:
    """Each entry is one append to a file opened anew, so processes can share it and tools can rotate it."""

    def __init__(self, path: str | os.PathLike[str], prefixes: Sequence[str]) -> None:
        self._path, self._prefixes, self._failing = os.path.abspath(path), prefixes, False
        try:
            self._write(b"")
        except (OSError, ValueError) as error:
            raise ConfigError(f"cannot write the traffic log {path}: {getattr(error, 'strerror', error)}") from None

    def decided(self, case: Case[Any], decision: Proposable, audit_rate: float | None = None) -> None:
        """Keep what the LLM answered, and the text of whatever the person may yet confirm."""
        answered = decision.source is Source.LLM
        narrowed = not _NARROWING.isdisjoint(getattr(decision, "pinned", ()))
        if narrowed or case.message.empty or not (answered or decision.needs_confirmation):
            return
        original = case.message.original
        text = "\n".join(original[start:end] for start, end in own_spans(original, self._prefixes))
        entry: dict[str, object] = {"id": decision.proposal().id, "text": _bounded(text)}
        if case.exchange.assistant and label_set_of(decision).name == "turn":
            entry["assistant"] = _bounded(case.exchange.assistant)
        if labels := getattr(case, "labels", None):
            entry["among"] = labels_hash(labels)
        if audit_rate:
            entry["audit_rate"] = audit_rate
        self._add("answer" if answered else "guess", decision, entry)

    def confirmed(self, proposal_id: str, decision: Proposable) -> None:
        self._add("confirmation", decision, {"id": proposal_id})

    def _add(self, kind: str, decision: Proposable, fields: dict[str, object]) -> None:
        label_set = label_set_of(decision)
        labels = {name: getattr(decision, name) for name in label_set.labels}
        now = datetime.now(UTC).isoformat(timespec="seconds")
        entry = {"version": VERSION, "type": kind, "time": now, "set": label_set.name, **fields, "labels": labels}
        try:
            self._write(json.dumps(entry).encode() + b"\n")
            self._failing = False
        except OSError as error:
            if not self._failing:
                logger.warning("Cannot write the traffic log %s: %s", self._path, error.strerror)
            self._failing = True

    def _write(self, line: bytes) -> None:
        # It holds people's text, so only its owner may read it.
        with open(self._path, "a+b", buffering=0, opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            # A writer that was killed in mid-line must not spoil the next entry too.
            if line and file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                line = line if file.read(1) == b"\n" else b"\n" + line
            file.write(line)


def _bounded(text: str) -> str:
    return text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]}\n{text[-_TAIL:]}"
