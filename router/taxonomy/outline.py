"""Read labels from YAML. It goes by the parser's nodes, so that "yes" and "404" stay text and errors have lines."""

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from router.errors import InputError
from router.files.rows import field_name
from router.taxonomy.definition import Draft, label_name, shown

OUT_OF_SCOPE = "out_of_scope"

# "routes" and "utterances" are semantic-router's words. Its files hold settings too, which mean nothing here.
_LISTS_OF_LABELS = ("labels", "routes")
_ROUTE_SETTINGS = ("confidence_threshold", "score_threshold", "metadata", "function_schemas", "llm")
_FIELDS = {
    **dict.fromkeys(("examples", "utterances"), "examples"),
    **dict.fromkeys(("patterns", "pattern"), "patterns"),
    **dict.fromkeys(("name", "label"), "name"),
    "description": "description",
}


class _Fault(Exception):
    def __init__(self, node: Node, reason: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {reason}")


def read_outline(name: str, text: str) -> Draft:
    try:
        draft = _outline(yaml.compose(text, yaml.SafeLoader))
    except _Fault as fault:
        raise InputError(f"{name}, {fault}") from None
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "; put single quotes around a pattern, and around text with punctuation inside [ ]"
        hint *= "escape" in str(error.problem) or "flow" in str(error.context)
        raise InputError(f"{name}{where}: not valid YAML ({error.problem}){hint}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{name} is not valid YAML: it holds control characters or is nested too deeply") from None
    if not draft.examples:
        raise InputError(f"{name} holds no labels")
    return draft


def _outline(root: Node | None) -> Draft:
    draft = Draft()
    if isinstance(root, MappingNode):
        entries = _entries(root)
        lists = (key for key, node in entries.items() if field_name(key) in _LISTS_OF_LABELS and _is_nested(node))
        if listed := next(lists, None):
            root = entries.pop(listed)
            for key, node in entries.items():
                if field_name(key) == OUT_OF_SCOPE:
                    _add(draft, OUT_OF_SCOPE, node)
                elif listed != "routes":
                    raise _Fault(node, f'{shown(key)} is unknown beside "{listed}"; only "{OUT_OF_SCOPE}" goes there')
    if isinstance(root, MappingNode):
        for label, node in _entries(root).items():
            _add(draft, label, node)
    elif isinstance(root, SequenceNode):
        for node in root.value:
            if not isinstance(node, MappingNode) or "name" not in (fields := _fields(node)):
                raise _Fault(node, 'each label in a list needs a "name"')
            _add(draft, _text(fields["name"]), node)
    elif root is not None and not _is_null(root):
        raise _Fault(root, 'expected labels, each with its examples, as in "refund: [I want my money back]"')
    return draft


def _add(draft: Draft, label: str, node: Node) -> None:
    if isinstance(node, MappingNode):
        fields = _fields(node)
    elif isinstance(node, SequenceNode) or _is_null(node):
        fields = {"examples": node}
    else:
        raise _Fault(node, f'{shown(label)} needs a list of examples, or "examples", "description" or "patterns"')
    examples, patterns = _texts(fields.get("examples")), _texts(fields.get("patterns"))
    description = " ".join(_texts(fields.get("description")))
    if field_name(label) == OUT_OF_SCOPE:
        if patterns:
            raise _Fault(node, f"{OUT_OF_SCOPE} takes examples only")
        draft.out_of_scope += examples
        return
    try:
        label = label_name(label)
    except InputError as error:
        raise _Fault(node, str(error)) from None
    if label in draft.examples:
        raise _Fault(node, f"{shown(label)} is given twice")
    if not (examples or description or patterns):
        raise _Fault(node, f"the label {shown(label)} needs an example, a description or a pattern")
    draft.examples[label], draft.descriptions[label], draft.patterns[label] = examples, description, patterns


def _entries(node: MappingNode) -> dict[str, Node]:
    """YAML loaders keep the last of two equal keys, which would lose examples."""
    entries: dict[str, Node] = {}
    for key, value in node.value:
        if (name := _text(key).strip()) in entries:
            raise _Fault(key, f"{shown(name)} is given twice")
        entries[name] = value
    return entries


def _fields(node: MappingNode) -> dict[str, Node]:
    fields = {}
    for key, value in _entries(node).items():
        if (field := _FIELDS.get(field_name(key))) is None:
            if key in _ROUTE_SETTINGS:
                continue
            raise _Fault(value, f'a label has no {shown(key)}; it takes "examples", "description" and "patterns"')
        if field in fields:
            raise _Fault(value, f'"{field}" is given twice')
        fields[field] = value
    return fields


def _texts(node: Node | None) -> list[str]:
    items = [] if node is None else node.value if isinstance(node, SequenceNode) else [node]
    return [text for item in items if not _is_null(item) and (text := _text(item)).strip()]


def _text(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise _Fault(node, 'expected text; put quotes around text that holds ": " or begins with a bracket')
    # JSON spells an emoji as two escapes, which YAML leaves as two halves.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _is_nested(node: Node) -> bool:
    """A plain list of texts under "labels" or "routes" is a label of that name."""
    return isinstance(node, MappingNode) or any(isinstance(item, MappingNode) for item in node.value)


def _is_null(node: Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"
