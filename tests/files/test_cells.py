import pytest

from router import InputError
from router.arguments import argument_schemas
from router.files.cells import arguments_of
from router.files.text import read_text


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("content_mode", "TRUE", True),
        ("content_mode", "no", False),
        ("content_mode", "FALSCH", False),
        ("content_mode", False, False),
        ("deadline", "2,5", 2.5),
        ("shape", " Checklist", "checklist"),
        ("shapes", "Budget; project", ["budget", "project"]),
        ("shapes", '["budget", "project"]', ["budget", "project"]),
        ("shapes", "['budget', 'project']", ["budget", "project"]),
        ("labels", "Refund|Late order", ["Refund", "Late order"]),
        ("history", '[{"role": "user"}]', [{"role": "user"}]),
    ],
)
def test_a_cell_is_read_as_its_arguments_type(name, cell, value):
    assert arguments_of({name: cell, "extra": "x"}, [name], argument_schemas()) == {name: value}


@pytest.mark.parametrize(("name", "cell"), [("content_mode", "maybe"), ("deadline", "1,234"), ("history", "hi")])
def test_a_cell_that_cannot_be_read_is_named(name, cell):
    with pytest.raises(InputError, match=name):
        arguments_of({name: cell}, [name], argument_schemas())


def test_a_whole_text_is_decoded_and_limited(tmp_path):
    path = tmp_path / "note.txt"
    path.write_bytes("café\r\nau lait\r\n".encode("utf-16"))
    assert read_text(path, limit=12) == "café\nau lait\n"
    with pytest.raises(InputError, match="limit of 11 characters"):
        read_text(path, limit=11)


@pytest.mark.parametrize(
    ("schema", "cell", "value"),
    [
        ({"anyOf": [{"$ref": "#/$defs/Output"}, {"type": "null"}]}, '{"shape": "budget"}', {"shape": "budget"}),
        ({"type": "object"}, '{"a": 1}', {"a": 1}),
        ({"type": "array", "items": {"type": "integer"}}, "1; 2", [1, 2]),
        ({"type": "string", "enum": ["red"]}, " Red", "red"),
        ({"type": "string"}, "Red", "Red"),
    ],
)
def test_a_new_argument_needs_only_its_schema(schema, cell, value):
    assert repr(arguments_of({"new": cell}, ["new"], {"new": schema})) == repr({"new": value})


@pytest.mark.parametrize("text", ["?!", "?!?\n", "¿?\n", "👍👍", "6 ÷ 2 × 3", "fix a\0b in the parser\n"])
def test_short_or_odd_utf8_is_never_taken_for_another_encoding(tmp_path, text):
    path = tmp_path / "note.txt"
    path.write_bytes(text.encode())
    assert read_text(path) == text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("shift", range(3))
def test_a_long_file_is_read_wherever_its_head_cuts_a_character(tmp_path, encoding, shift):
    text = ("hello there\n" * 3000)[: 32_765 + shift] + "😀\n"
    path = tmp_path / "note.txt"
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text
