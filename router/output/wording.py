"""How each reading of an output is put to the person, in the words of their prompt."""

import re
from collections.abc import Sequence

from router.output.catalog import CATALOG, Reading, Wording
from router.output.extract.title import capitalised
from router.output.topic import Topic


def label(topic: Topic, reading: Reading) -> str:
    """The name of a choice: "Action plan to write 10 blogs"."""
    return _filled(_wording(reading).labels, topic)


def promise(topic: Topic, reading: Reading) -> str:
    """What the person will get: "I'll give you the actual blog titles"."""
    return _filled(_wording(reading).promises, topic)


def description(reading: Reading) -> str:
    return _wording(reading).description


def _wording(reading: Reading) -> Wording:
    shape, mode = reading
    record = CATALOG.shapes[shape]
    own = record.items if mode else record.steps
    label = record.label if mode or record.content_mode is False else f"{record.label}, as steps"
    return own or Wording((label,), (f"I'll give you the {label.lower()}",), f"{record.description}.")


def _filled(templates: Sequence[str], topic: Topic) -> str:
    fields = topic._asdict()
    usable = (t for t in templates if all(fields[name] for name in re.findall(r"{(\w+)}", t)))
    return capitalised(next(usable).format_map(fields))
