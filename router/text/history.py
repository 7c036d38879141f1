"""Read a conversation in the forms that hosts hold it, as dicts or as objects, without importing any framework."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from router.errors import InputError
from router.text.allowance import ITEM, LINE, UNLIMITED, Allowance
from router.text.content import MAX_CHARACTERS, TEXT_PARTS, encodable, field_of
from router.text.host import own_spans
from router.text.scan import chunks

T = TypeVar("T")
History = Sequence[Any]
Speaker = Literal["person", "assistant", "tool", "host"]

_STRING = {"type": "string"}
_WORDS = {"anyOf": [_STRING, {"type": "array", "items": {"type": ["string", "object"]}}, {"type": "null"}]}
_MESSAGE = {
    "type": "object",
    "description": "A message or an item of OpenAI, Anthropic, Gemini, LangChain, pydantic-ai or Vercel's AI SDK.",
    "anyOf": [{"required": [name], "properties": {name: _STRING}} for name in ("role", "type", "kind")],
    "properties": {"content": _WORDS, "parts": _WORDS},
}
_PAIR = {"type": "array", "prefixItems": [_STRING, _WORDS], "minItems": 2, "maxItems": 2}
HISTORY_SCHEMA = {"type": "array", "items": {"anyOf": [_MESSAGE, _PAIR]}}

_MOST_EARLIER = 5
_LONGEST_EARLIER = 20_000
_LONGEST_ASSISTANT = 100_000

# An entry's `role`; without one, LangChain's or a Responses item's `type`, or pydantic-ai's `kind`.
_SPEAKERS: dict[Speaker, re.Pattern[str]] = {
    "person": re.compile(r"user|human|humanmessagechunk|request|user_input"),
    "assistant": re.compile(r"assistant|ai|aimessagechunk|model|response|model_output"),
    "tool": re.compile(
        r"(?:tool|function|mcp_|program|reasoning|thinking|thought).*|.*_call(?:_output)?|.*_result|ipython|observation"
    ),
    "host": re.compile(r"(?:system|compaction).*|.*_(?:reminder|update)|developer|remove|data|context|error|info"),
}
_NOT_SPEECH = re.compile(
    r"reason|think|thought|summary|tool|function|code|data|image|audio|video|media|file|document|source|plain", re.I
)
_BOOKKEEPING = re.compile(r"role|type|kind|name|model|status|refusal|annotations|id|time.*|date|.*(?:_id|Id|_at|At)")
_FORMS = "give messages of OpenAI, Anthropic, Gemini, LangChain, pydantic-ai or Vercel's AI SDK"


@dataclass(slots=True)
class Exchange:
    """What was said before the message; empty where a side said nothing."""

    user: str = ""
    """The person's last message, without the host's text."""
    assistant: str = ""
    """All that the assistant has said since, in order."""
    earlier: tuple[str, ...] = ()
    """The person's messages before `user`, newest first."""
    _readings: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def said(self) -> tuple[str, ...]:
        """All that is kept of the person's messages, newest first."""
        return (self.user, *self.earlier) if self.user else ()

    def read(self, reader: Callable[[str], T], text: str) -> T:
        """What `reader` makes of one of these texts. It runs once, however many tiers of the call ask."""
        if (reader, text) not in self._readings:
            self._readings[reader, text] = reader(text)
        reading: T = self._readings[reader, text]
        return reading


def last_exchange(
    history: object, text: str = "", prefixes: Sequence[str] = (), allowance: Allowance = UNLIMITED
) -> Exchange:
    """Read a history from its end. A last entry that is the message `text` itself is dropped."""
    if history is None:
        return Exchange()
    if not isinstance(history, list | tuple):
        raise InputError(f"history must be a list of messages, not {type(history).__name__}")
    assistant, said, at_end = list[str](), list[str](), True
    try:
        for _, speaker, words in _newest_first(history, "history", allowance):
            if speaker == "person":
                words = _ends(words, _LONGEST_EARLIER if said else MAX_CHARACTERS)
                allowance.spend(len(words))
                words = _own_words(words, prefixes)
                # Once anything has followed them, the same words are the person saying them again.
                if words and not (at_end and _unspaced(words) == _unspaced(_own_words(text, prefixes))):
                    said.append(encodable(words))
                if len(said) > _MOST_EARLIER:
                    break
            elif speaker == "assistant" and not said:
                allowance.spend(len(words))
                # Each sentence may be tried as an offer.
                allowance.spend(LINE * sum(map(words.count, ".?!\n")))
                assistant.append(words)
            at_end = at_end and not words and speaker != "tool"
    except InputError:
        # What lies behind the person's last message is only a help, and hosts keep all sorts there.
        if not said:
            raise
    spoken = _ends(_joined(assistant[::-1], "\n\n").strip(), _LONGEST_ASSISTANT)
    return Exchange("".join(said[:1]), encodable(spoken), tuple(said[1:]))


def with_text(row: Mapping[str, Any], allowance: Allowance = UNLIMITED) -> dict[str, Any]:
    """A row, with the `text` and the `history` that its `messages` hold if it has no text of its own."""
    fields = dict(row)
    if fields.get("text") is not None or (messages := fields.pop("messages", None)) is None:
        return fields
    if fields.get("history") is not None:
        raise InputError('a row takes "messages", or "text" and "history", but not both')
    if not isinstance(messages, list | tuple):
        raise InputError(f"messages must be a list, not {type(messages).__name__}")
    last, speaker, text = next(_newest_first(messages, "messages", allowance), (0, None, ""))
    if speaker != "person":
        raise InputError("messages must end with the person's message, which is the text to decide")
    before = messages[:last]
    # Here a double is surely a repeat. It keeps its copy, since reading the history drops one.
    allowance.spend(len(text))
    twice = last_exchange(before, text, allowance=allowance) != last_exchange(before)
    return fields | {"text": text, "history": messages[: last + 1] if twice else before}


def _newest_first(entries: Sequence[Any], name: str, allowance: Allowance) -> Iterator[tuple[int, Speaker, str]]:
    """Each entry's index, speaker and words, less the host's own entries and empty ones."""
    for index in reversed(range(len(entries))):
        allowance.spend(ITEM)
        try:
            speaker, words = _read(entries[index], allowance)
        except InputError as error:
            raise InputError(f"{name}[{index}] {error}") from None
        if speaker != "host":
            yield index, speaker, words


def _read(entry: object, allowance: Allowance) -> tuple[Speaker, str]:
    # Nearly every entry is of this form, and reading it in full would cost as much as the rest of the call.
    if type(entry) is dict and type(words := entry.get("content")) is str and words.strip():
        if entry.get("role") in ("user", "assistant"):
            return "person" if entry["role"] == "user" else "assistant", words
    elif isinstance(entry, list | tuple) and len(entry) == 2:
        entry = {"role": entry[0], "content": entry[1]}
    role = field_of(entry, "role")
    if role is None:
        entry = _unwrapped(entry)
        role = field_of(entry, "role") or field_of(entry, "type") or field_of(entry, "kind")
    if not isinstance(role, str):
        raise InputError(f'needs a "role": {_FORMS}')
    name = role.strip().lower()
    speaker = next((speaker for speaker, names in _SPEAKERS.items() if names.fullmatch(name)), None)
    if speaker in ("tool", "host"):
        return speaker, ""
    content = field_of(entry, "content")
    if content is None or (isinstance(content, str | list | tuple) and not content):
        content = field_of(entry, "parts") or field_of(field_of(entry, "audio"), "transcript") or content
    if speaker is None and (content or field_of(entry, "role") is None):
        # Anything longer may be the person's words, which errors do not quote.
        named = f" {role!r}" if role.isidentifier() and len(role) < 40 else ""
        raise InputError(f"has the unknown role or type{named}: {_FORMS}")
    if content is None:
        _refuse_stray_words(entry)
    words = _joined(list(_texts("" if content is None else content, allowance)), "\n")
    if speaker and words.strip():
        return speaker, words
    acted = (content and not isinstance(content, str)) or field_of(entry, "tool_calls")
    return "tool" if acted else "host", ""


def _unwrapped(entry: object) -> object:
    """The message inside one of LangChain's stored forms, or else the entry."""
    inside = field_of(entry, "kwargs" if field_of(entry, "lc") else "data")
    return {"type": field_of(entry, "type"), **inside} if isinstance(inside, Mapping) and "content" in inside else entry


def _refuse_stray_words(entry: object) -> None:
    fields = entry if isinstance(entry, Mapping) else getattr(entry, "__dict__", {})
    for name in ("text", "message") if "content" in fields else map(str, fields):
        value = fields.get(name)
        known = _BOOKKEEPING.fullmatch(name) or _NOT_SPEECH.search(name) or name.startswith("_")
        if value and isinstance(value, str | list | Mapping) and not known:
            raise InputError(f'has {name[:40]!r} and no words in "content" or "parts": {_FORMS}')


def _texts(content: object, allowance: Allowance) -> Iterator[str]:
    """The words in a message's content or parts."""
    if not isinstance(content, str | list | tuple):
        raise InputError(f"has content that is not a string or a list of parts, but {type(content).__name__}")
    for part in [content] if isinstance(content, str) else content:
        allowance.spend(ITEM)
        kind = field_of(part, "type") or field_of(part, "part_kind") or field_of(part, "kind")
        text = part if isinstance(part, str) else field_of(part, "text")
        if field_of(part, "type") is None and kind is not None:
            # pydantic-ai's parts, whose other kinds are the tools' or the host's.
            if kind in ("text", "user-prompt", "text-content", "speech"):
                yield from _texts(field_of(part, "transcript" if kind == "speech" else "content") or "", allowance)
        elif kind in TEXT_PARTS or (kind is None and text is not None):
            if not isinstance(text, str):
                raise InputError('has content with a text part whose "text" is not a string')
            if field_of(part, "thought") is not True:
                yield text
        elif not _holds_no_speech(part, kind, text):
            raise InputError(f"has a content part of an unknown form: {_FORMS}")


def _holds_no_speech(part: object, kind: object, text: object) -> bool:
    if kind is not None:
        return isinstance(kind, str) and (not text or bool(_NOT_SPEECH.search(kind)))
    # Gemini's parts have no type, but one field that is set.
    return any(_NOT_SPEECH.search(str(name)) for name in part) if isinstance(part, Mapping) else hasattr(part, "text")


def _joined(pieces: Sequence[str], between: str) -> str:
    """Streaming and citations split a sentence, and then a space or a mark stands at the split."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        splits_a_sentence = not joined or joined[-1][-1] == " " or piece[0] in " ,.?!"
        joined.append(piece if splits_a_sentence else between + piece)
    return "".join(joined)


def _own_words(text: str, prefixes: Sequence[str]) -> str:
    return "\n".join([text[start:end] for start, end in own_spans(text, prefixes)]).strip()


def _unspaced(text: str) -> str:
    return "".join(["".join(chunk.split()) for chunk in chunks(text)])


def _ends(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest // 2 - 1]}\n{text[-longest // 2 :]}"
