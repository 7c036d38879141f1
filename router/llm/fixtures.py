"""Recorded exchanges: one versioned JSON file each, with no header, address or key in it."""

import json
import os
import re
import shlex
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from router.cascade.question import Question
from router.errors import ConfigError, FixtureMiss
from router.llm.config import LLM
from router.llm.fingerprint import fingerprint, prompt_fingerprint, schema_fingerprint

VERSION = 1

_FILE_NAME = re.compile(r"\w+-[0-9a-f]{16}\.json")
_KEY_FIELDS = ("model", "prompt", "prompt_hash", "schema_hash", "input")
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Fixture:
    """The place of one exchange, whether or not it has been recorded."""

    path: Path
    key: dict[str, Any]

    @classmethod
    def of(cls, folder: Path, llm: LLM, question: Question) -> "Fixture":
        key = {
            "model": llm.model,
            "prompt": question.name,
            "prompt_hash": prompt_fingerprint(question.system)[:16],
            "schema_hash": schema_fingerprint(question.schema)[:16],
            "input": json.loads(question.user),
        }
        fixture = cls(folder / f"{question.name}-{fingerprint(key)[:16]}.json", key)
        for use in tuple(_watchers):
            use.requested[fixture.path] = _subject(key)
        return fixture

    def read(self) -> bytes:
        """The body of the recorded response."""
        if not self.path.exists():
            raise self._miss()
        stored = _load(self.path)
        if any(stored[name] != self.key[name] for name in _KEY_FIELDS):
            raise damaged(self.path, "it holds another request than its name says")
        return json.dumps(stored["response"]).encode()

    def start_recording(self) -> None:
        for use in tuple(_watchers):
            use.unrecorded.add(self.path)

    def write(self, body: bytes) -> None:
        """Store a response's body. A reader sees the old file or the new one, never a part."""
        stored = {"version": VERSION, **self.key, "response": json.loads(body)}
        text = json.dumps(stored, indent=2, ensure_ascii=False) + "\n"
        draft = self.path.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # A lone surrogate becomes its JSON escape.
            draft.write_bytes(text.encode(errors="backslashreplace"))
            draft.replace(self.path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise ConfigError(f"Cannot write the fixture {self.path}: {error.strerror}") from None
        for use in tuple(_watchers):
            use.unrecorded.discard(self.path)

    def _miss(self) -> FixtureMiss:
        folder, model = self.path.parent, self.key["model"]
        request = str(self.key["input"].get("request", ""))
        shown = request[:_SHOWN_CHARACTERS] + ("..." if len(request) > _SHOWN_CHARACTERS else "")
        older = next((path for path, subject in _subjects(folder) if subject == _subject(self.key)), None)
        note = f" {older.name} has this input, but for another prompt text or schema." if older else ""
        return FixtureMiss(
            f"No fixture in {folder} for the {self.key['prompt']} prompt of {model} with the input {shown!r}."
            f"{note} Record it with `router record FILE --llm {shlex.quote(model)} "
            f"--fixtures {shlex.quote(str(folder))}`, or in tests with `pytest --router-record`."
        )


def damaged(path: Path, why: str) -> ConfigError:
    return ConfigError(f"The fixture {path} is damaged: {why}. Delete it and record it again.")


@dataclass(frozen=True, eq=False)
class FixtureUse:
    """The fixtures that this process has asked for while it was being watched."""

    requested: dict[Path, str] = field(default_factory=dict)
    """Each file asked for, with a hash of its model, prompt name and input."""
    unrecorded: set[Path] = field(default_factory=set)
    """Files that were to be recorded, but the provider failed."""

    def stale(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Files whose input was asked about, but with another prompt text or schema."""
        asked = set(self.requested.values())
        return [path for path, subject in self._left_over(folder) if subject in asked]

    def unused(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Files whose input was not asked about at all."""
        asked = set(self.requested.values())
        return [path for path, subject in self._left_over(folder) if subject not in asked]

    def _left_over(self, folder: str | os.PathLike[str]) -> Iterator[tuple[Path, str | None]]:
        return (each for each in _subjects(Path(folder).resolve()) if each[0] not in self.requested)


_watchers: list[FixtureUse] = []


@contextmanager
def watch_fixtures() -> Iterator[FixtureUse]:
    """Note which fixtures any router in this process asks for, to list the stale and unused ones."""
    use = FixtureUse()
    _watchers.append(use)
    try:
        yield use
    finally:
        _watchers.remove(use)


def _subject(key: dict[str, Any]) -> str:
    """What stays the same when a prompt's wording or a schema changes."""
    return fingerprint(key["model"], key["prompt"], key["input"])


def _subjects(folder: Path) -> Iterator[tuple[Path, str | None]]:
    for path in sorted(folder.glob("*.json")):
        if _FILE_NAME.fullmatch(path.name):
            try:
                yield path, _subject(_load(path))
            except ConfigError:
                yield path, None


def _load(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot read the fixture {path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise damaged(path, "it is not JSON") from None
    if not isinstance(stored, dict) or not isinstance(stored.get("version"), int):
        raise damaged(path, "it has no version")
    if stored["version"] > VERSION:
        raise ConfigError(
            f"The fixture {path} has version {stored['version']}, and this router reads up to {VERSION}. "
            "Upgrade intent-shape-router."
        )
    if missing := [name for name in (*_KEY_FIELDS, "response") if name not in stored]:
        raise damaged(path, f"it lacks {', '.join(missing)}")
    return stored
