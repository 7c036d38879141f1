"""Recorded exchanges: one versioned JSON file each, with no header, address or key in it.

A file is named for what the user gave, not for what this release made of it, so it outlives changes to the prompts,
the schemas and the question's data.
"""

import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from router.cascade.question import Question, Reply
from router.errors import ConfigError, FixtureMiss
from router.files.writing import write_file
from router.llm import fixtures_v1
from router.llm.answers import Json, fingerprint, prompt_fingerprint, schema_fingerprint
from router.llm.config import LLM
from router.llm.providers import PROVIDER_ERROR
from router.llm.request import Ask, Failure, PendingRequest

if TYPE_CHECKING:
    from router.llm.model import ModelClient

VERSION = 2

# For each version, the fields whose hash is the file's name.
_NAMED_BY = {1: ("model", "prompt", "prompt_hash", "schema_hash", "input"), 2: ("model", "prompt", "given")}
_SENT = ("prompt_hash", "schema_hash", "input")
# What the user gives that goes into the system prompt, and so is not in a fixture's input.
_IN_THE_PROMPT = ("instructions", "catalog")
_TYPES = {"model": str, "prompt": str, "given": dict, "fields": list, "input": dict}
_FILE_NAME = re.compile(r"\w+-[0-9a-f]{16}\.json")
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True, eq=False)
class FixtureUse:
    """The fixtures that this process has asked for while it was being watched.

    Attributes:
        requested: Each file asked for, with a hash of its model, prompt name and input.
        unrecorded: Files that were to be recorded, but the provider failed.
        outdated: Files that replay, but were recorded by a release that asked the model in another way.
    """

    requested: dict[Path, str] = field(default_factory=dict)
    unrecorded: set[Path] = field(default_factory=set)
    outdated: set[Path] = field(default_factory=set)

    def stale(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Files in `folder` that were passed over although their input was asked about, as with other instructions."""
        asked = set(self.requested.values())
        return [path for path, subject in self._left_over(folder) if subject in asked]

    def unused(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Files in `folder` whose input was not asked about at all."""
        asked = set(self.requested.values())
        return [path for path, subject in self._left_over(folder) if subject not in asked]

    def _left_over(self, folder: str | os.PathLike[str]) -> Iterator[tuple[Path, str | None]]:
        for path, stored in _scan(Path(folder).resolve()):
            if path not in self.requested:
                yield path, None if isinstance(stored, ConfigError) else _subject(stored)


_watchers: list[FixtureUse] = []


@contextmanager
def watch_fixtures() -> Iterator[FixtureUse]:
    """Note which fixtures any router in this process asks for, to list the outdated, stale and unused ones."""
    use = FixtureUse()
    _watchers.append(use)
    try:
        yield use
    finally:
        _watchers.remove(use)


class Fixture(NamedTuple):
    path: Path
    stored: Json


def with_fixtures(ask: Ask, model: "ModelClient", folder: "FixtureFolder") -> Ask:
    """Replay a request from the folder, or let it through and record it, as the LLM's `fixture_mode` says."""

    async def replay(request: PendingRequest, path: Path, stored: Json) -> Reply:
        asked = stored["fields"] if stored["version"] > 1 else fixtures_v1.FIELDS[stored["prompt"]]
        absent = frozenset(request.question.schema.model_fields).difference(asked)
        try:
            return await model.replay(request, json.dumps(stored["response"]).encode(), absent)
        except Failure:
            if request.attempts[-1].stop_reason is None:
                raise _damaged(path, "its response is not a completion") from None
            raise

    async def replay_or_record(request: PendingRequest) -> Reply:
        if found := folder.find(request.question):
            return await replay(request, *found)
        path, header = folder.place(request.question)
        _note(path, header, unrecorded=folder.records)
        if not folder.records:
            raise folder.miss(header)
        try:
            return await ask(request)
        finally:
            # A wrong answer is the model's own and is kept. An outage says nothing about the model.
            if request.attempts[-1].stop_reason not in (None, PROVIDER_ERROR):
                folder.write(request.question, request.attempts[-1].body)

    return replay_or_record


class FixtureFolder:
    """One model's fixtures."""

    def __init__(self, llm: LLM) -> None:
        self._folder = Path(llm.fixtures or "").resolve()
        if self._folder.is_file():
            raise ConfigError(f"fixtures must be a folder, and {self._folder} is a file")
        self._model, self._mode = llm.model, llm.fixture_mode
        self.records = self._mode != "replay"
        self._by_request: dict[str, list[Fixture]] | None = None

    def place(self, question: Question) -> Fixture:
        """Where recording this question would go, and all that it would store but the response."""
        data = json.loads(question.user)
        header = {
            "version": VERSION,
            "model": self._model,
            "prompt": question.name,
            # Hashes, since the text and the history hold material that the model is never shown.
            "given": {name: fingerprint(value)[:16] for name, value in (question.given or data).items()},
            "prompt_hash": prompt_fingerprint(question.system)[:16],
            "schema_hash": schema_fingerprint(question.sent_schema)[:16],
            "fields": list(question.schema.model_fields),
            "input": data,
        }
        return Fixture(self._folder / _name(header), header)

    def find(self, question: Question) -> Fixture | None:
        """The fixture to replay, which is noted as used. None if there is none, or all are being recorded afresh."""
        if self._mode == "record":
            return None
        path, header = self.place(question)
        found = Fixture(path, _load(path)) if path.exists() else self._stand_in(question, header)
        if found is None and not self.records and not question.sure:
            self._by_request = None  # Files may have come since the folder was listed.
            found = self._stand_in(question, header)
        if found is not None:
            _note(found.path, header, outdated=any(found.stored[name] != header[name] for name in _SENT))
        return found

    def needs_recording(self, question: Question) -> bool:
        """For a sure call, whose fixture counts as used if it exists, and is not missed if it does not."""
        return (self.records or bool(_watchers)) and self.find(question) is None and self.records

    def write(self, question: Question, body: bytes) -> None:
        """Store a response's body. A reader sees the old file or the new one, never a part."""
        path, header = self.place(question)
        text = json.dumps({**header, "response": json.loads(body)}, indent=2, ensure_ascii=False) + "\n"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # A lone surrogate becomes its JSON escape.
            write_file(path, text.encode(errors="backslashreplace"))
            if replaced := self._version_1(question, header):
                replaced.path.unlink(missing_ok=True)
        except OSError as error:
            raise ConfigError(f"Cannot write the fixture {path}: {error.strerror}") from None
        _note(path, header)

    def miss(self, header: Json) -> FixtureMiss:
        request = _request(header)
        shown = request[:_SHOWN_CHARACTERS] + ("..." if len(request) > _SHOWN_CHARACTERS else "")
        notes = [str(error) for _, error in _scan(self._folder) if isinstance(error, ConfigError)][:1]
        for path, stored in self._about(request, header)[:1]:
            then, now = stored.get("given"), header["given"]
            changed = sorted(name for name in {*then, *now} if then.get(name) != now.get(name)) if then else []
            what = ", ".join(changed) or "instructions, history, pins or taxonomy"
            notes.append(f"{path.name} has this input, but for other {what}.")
        return FixtureMiss(
            f"No fixture in {self._folder} for the {header['prompt']} prompt of {self._model} with the input "
            f"{shown!r}.{''.join(f' {note}' for note in notes)} Record it with `router record FILE --llm "
            f"{shlex.quote(self._model)} --fixtures {shlex.quote(str(self._folder))}`, "
            "or in tests with `pytest --router-record`."
        )

    def _stand_in(self, question: Question, header: Json) -> Fixture | None:
        """A file under another name that answers this question."""
        found = self._version_1(question, header)
        if found or self.records:
            return found
        # What the model is never told, such as a timestamp in a host's prefix, may differ from run to run.
        for path, stored in self._about(_request(header), header):
            same_input = stored["version"] > 1 and stored["input"] == header["input"]
            if same_input and all(stored["given"].get(name) == header["given"].get(name) for name in _IN_THE_PROMPT):
                return Fixture(path, stored)
        return None

    def _version_1(self, question: Question, header: Json) -> Fixture | None:
        if "catalog" in header["given"]:
            return None
        for data in fixtures_v1.possible_inputs(question):
            for path, stored in self._about(data["request"], header):
                same_input = stored["version"] == 1 and stored["input"] == data
                if same_input and stored["prompt_hash"] == fixtures_v1.prompt_hash(question):
                    return Fixture(path, stored)
        return None

    def _about(self, request: str, header: Json) -> list[Fixture]:
        """The readable files of this model and prompt that hold this request."""
        if (index := self._by_request) is None:
            index = {}
            for path, stored in _scan(self._folder):
                if not isinstance(stored, ConfigError) and stored["model"] == self._model:
                    index.setdefault(_request(stored), []).append(Fixture(path, stored))
            self._by_request = index
        return [each for each in index.get(request, ()) if each.stored["prompt"] == header["prompt"]]


def _note(path: Path, header: Json, *, unrecorded: bool = False, outdated: bool = False) -> None:
    for use in tuple(_watchers):
        use.requested[path] = _subject(header)
        (use.unrecorded.add if unrecorded else use.unrecorded.discard)(path)
        (use.outdated.add if outdated else use.outdated.discard)(path)


def _name(stored: Json) -> str:
    key = {name: stored[name] for name in _NAMED_BY[stored["version"]]}
    return f"{stored['prompt']}-{fingerprint(key)[:16]}.json"


def _request(stored: Json) -> str:
    return str(stored["input"].get("request", ""))


def _subject(stored: Json) -> str:
    return fingerprint(stored["model"], stored["prompt"], stored["input"])


def _damaged(path: Path, why: str) -> ConfigError:
    return ConfigError(f"The fixture {path} is damaged: {why}. Delete it and record it again.")


def _scan(folder: Path) -> Iterator[tuple[Path, Json | ConfigError]]:
    for path in sorted(folder.glob("*.json")):
        if _FILE_NAME.fullmatch(path.name):
            try:
                yield path, _load(path)
            except ConfigError as error:
                yield path, error


def _load(path: Path) -> Json:
    try:
        return _parse(path, path.read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot read the fixture {path}: {error.strerror}") from None


# Each test builds a router of its own, which may list the whole folder.
@lru_cache(maxsize=4096)
def _parse(path: Path, content: bytes) -> Json:
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError):
        raise _damaged(path, "it is not JSON") from None
    if not isinstance(stored, dict) or not isinstance(version := stored.get("version"), int) or version < 1:
        raise _damaged(path, "it has no version")
    if version > VERSION:
        raise ConfigError(
            f"The fixture {path} has version {version}, and this router reads up to {VERSION}. "
            "Upgrade intent-shape-router."
        )
    needed = dict.fromkeys([*_NAMED_BY[version], *_SENT, *(["fields"] if version > 1 else []), "response"])
    if missing := [n for n in needed if n not in stored or not isinstance(stored[n], _TYPES.get(n, object))]:
        raise _damaged(path, f"it lacks {', '.join(missing)}")
    if _name(stored) != path.name:
        raise _damaged(path, "it holds another request than its name says")
    return stored
