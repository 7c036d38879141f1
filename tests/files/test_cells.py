import pytest

from router import InputError
from router.files.arguments import arguments_of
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
    assert arguments_of({name: cell, "extra": "x"}, [name]) == {name: value}


@pytest.mark.parametrize(("name", "cell"), [("content_mode", "maybe"), ("deadline", "1,234"), ("history", "hi")])
def test_a_cell_that_cannot_be_read_is_named(name, cell):
    with pytest.raises(InputError, match=name):
        arguments_of({name: cell}, [name])


def test_a_whole_text_is_decoded_and_limited(tmp_path):
    path = tmp_path / "note.txt"
    path.write_bytes("café\r\nau lait\r\n".encode("utf-16"))
    assert read_text(path, limit=12) == "café\nau lait\n"
    with pytest.raises(InputError, match="limit of 11 characters"):
        read_text(path, limit=11)
