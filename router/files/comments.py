"""Find where YAML takes the rest of a text for a comment."""

import re

from yaml import Node, ScalarNode

# Two spaces before a "#" and one after it are the custom for a comment, so that is taken to be meant.
_CUT_SHORT = re.compile(r"(?![ \t]{2,}# )[ \t]+#[^\n\0]*")


def lost_to_a_comment(node: Node) -> str | None:
    """YAML ends unquoted text at " #". Of `order #4411 is late`, return "#4411 is late"."""
    lost = _CUT_SHORT.match(node.end_mark.buffer or "", node.end_mark.index)
    return lost[0].strip() if lost and isinstance(node, ScalarNode) and not node.style else None
