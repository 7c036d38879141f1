import codecs
import csv
import io
import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from router import InputError
from router.files.rows import BadRow, Row, read_rows

TABLE = 'id,text\na,"Plan Zürich, 5 days"\nb,"fix the ""café""\npage"\n'
ROWS = [{"id": "a", "text": "Plan Zürich, 5 days"}, {"id": "b", "text": 'fix the "café"\npage'}]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
SAVED = {
    "utf-8": str.encode,
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be with a mark": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "cp1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last line break": lambda text: text.rstrip("\n").encode(),
    "dos end mark": lambda text: text.encode() + b"\x1a",
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_rows(path, **options))

    return read


def data(rows):
    return [row.data if isinstance(row, Row) else row for row in rows]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", TABLE), ("a.txt", TABLE), ("a.jsonl", JSONL), ("a", JSONL), ("a.json", json.dumps(ROWS, indent=2))],
    ids=["csv", "csv as txt", "jsonl", "jsonl with no suffix", "array"],
)
def test_every_encoding_and_line_ending_gives_the_same_rows(read, saved, name, content):
    assert data(read(SAVED[saved](content), name)) == ROWS


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        "id;text\na;hi, you\n",
        "id\ttext\na\thi, you\n",
        "id|text\na|hi, you\n",
        "sep=;\nid;text\na;hi, you\n",
        ' ID , Text \na, "hi, you"\n',
        'Inbox export,\n,\nid,text\n,\n\na,"hi, you"\n,\n',
        'Text\n\nid,text\na,"hi, you"\n',
        ',id,text,,\n0,a,"hi, you",,\n',
        'id,text\na,"hi, you"\n\ufeffid,text\n',
        'id,text,note\na,"hi, you"\n',
    ],
)
def test_a_table_is_read_however_a_spreadsheet_laid_it_out(read, name, content):
    assert data(read(content, name)) == [{"id": "a", "text": "hi, you"}]


def test_a_row_carries_the_line_on_which_it_starts(read):
    assert [row.line for row in read('Title\n\ntext,id\n"a\nb",1\n\nc,2\n')] == [4, 7]
    assert [row.line for row in read('[\n{"text":\n"a"},\n\n{"text": "b"}]', "a.json")] == [2, 5]


def test_a_stray_quote_costs_only_its_own_row(read):
    first, second, third = read('id,text\n1,"oops\n2,hello\n3,"a, b"\n')
    assert first.line == 2
    assert "quote" in first.reason
    assert (second, third) == (Row(3, {"id": "2", "text": "hello"}), Row(4, {"id": "3", "text": "a, b"}))


def test_an_unquoted_comma_is_reported_unless_there_is_one_column(read):
    assert "3 cells and the header 2" in read("id,text\n1,hi, you\n")[0].reason
    assert data(read('text\nhi, you\n"Dune" is good\n')) == [{"text": "hi, you"}, {"text": '"Dune" is good'}]


def test_a_huge_cell_is_read_whole(read):
    text = "wörd, " * 400_000
    assert data(read(f'id,text\n1,"{text}"\n')) == [{"id": "1", "text": text}]


def test_an_array_on_one_long_line_is_read_whole(read):
    rows = [{"text": f"{number} " + "x" * 5000} for number in range(500)]
    assert data(read(json.dumps(rows), "a.json")) == rows


def test_only_line_breaks_end_a_line(read):
    text = "a\u2028b\x85c\x0cd"
    assert data(read(json.dumps({"text": text}, ensure_ascii=False), "a.jsonl")) == [{"text": text}]
    assert data(read(text, "a.txt")) == [{"text": text}]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"text": "cut', "not valid JSON"),
        ("[1, 2]", "must be a JSON object"),
        ('{"prompt": "hi"}', 'no "text"; its fields are: prompt'),
        pytest.param('{"text":' + "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param('{"text":' + "[" * 300 + "]" * 300 + "}", "nested too deeply", id="deep but whole"),
        pytest.param('{"text": ' + "9" * 5000 + "}", "number is too long", id="long number"),
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a"])
def test_a_broken_json_line_is_reported_and_the_rest_is_read(read, name, line, reason):
    bad, good = read(f'{line}\n{{"Text": "hi"}}\n', name)
    assert bad.line == 1
    assert reason in bad.reason
    assert good == Row(2, {"text": "hi"})


@pytest.mark.parametrize(
    "first",
    ["text, email or call?", "[urgent] fix it", "{name} is not replaced", '["a", "b"] fails to parse', "Text, please"],
)
def test_plain_lines_that_resemble_other_formats_stay_plain(read, first):
    lines = [first, "hello", "text", "thanks"]
    assert data(read("\n".join(lines), "a.txt")) == [{"text": line} for line in lines]


def test_an_accent_far_into_a_windows_file_is_read(read):
    assert read(b"hello\n" * 20_000 + "“café”\n".encode("cp1252"), "a.txt")[-1].data == {"text": "“café”"}


def test_utf16_with_no_mark_and_little_ascii_is_read(read):
    lines = ["请帮我写十篇关于人工智能的博客", "早上好今天天气怎么样"]
    assert data(read("\n".join(lines).encode("utf-16-le"), "a.txt")) == [{"text": line} for line in lines]


@pytest.mark.parametrize(
    "line", ["привет мир".encode("cp1251"), "こんにちは".encode("shift_jis"), "é ".encode() + b"\xff"]
)
def test_a_line_in_an_unknown_encoding_is_reported_not_garbled(read, line):
    bad, good = read(line + b"\nhello\n", "a.txt")
    assert isinstance(bad, BadRow)
    assert "save the file as UTF-8" in bad.reason
    assert good.data == {"text": "hello"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,prompt\n1,hi\n", 'no header row with "text".*id,prompt'),
        ("a", "id,prompt\n1,hi\n", 'no header row with "text"'),
        ("a.csv", "text,Text\na,b\n", 'two "text" columns'),
        ("a.xlsx", b"PK\x03\x04....", "export it as CSV"),
        ("a.gz", b"\x1f\x8b\x08", "gzip"),
        ("a.bin", bytes(range(256)) * 4, "not a text file"),
        ("a.json", '[{"text": "a"},\n{"text": oops}]', "line 2: the row that starts here is not valid JSON"),
        ("a.json", '[{"text": "a"},', "cut short"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_a_missing_file_and_a_folder_name_the_cause(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*nope\.csv: No such file"):
        list(read_rows(tmp_path / "nope.csv"))
    with pytest.raises(InputError, match="directory"):
        list(read_rows(tmp_path))


def test_plain_lines_can_be_refused(read):
    with pytest.raises(InputError, match='"text" and "label"'):
        read("hello\n", "a.txt", required=("text", "label"), plain_lines=False)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.txt"])
def test_an_empty_file_has_no_rows(read, name):
    assert read("", name) == read("\ufeff\n\n", name) == []


def test_standard_input_is_read_and_left_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode("utf-16"))))
    assert data(read_rows("-")) == ROWS
    assert not sys.stdin.closed


def test_a_pipe_that_gives_a_byte_at_a_time_is_read_like_a_file(monkeypatch):
    class Trickle(io.BytesIO):
        def read1(self, size):
            return self.read(1)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Trickle(f"\n{JSONL}".encode("utf-16"))))
    assert data(read_rows("-")) == ROWS


_TEXTS = st.text(st.sampled_from("ab é,;|\t\"\n'{[你"), min_size=1).map(lambda text: f"x{text}")


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(texts=st.lists(_TEXTS, min_size=1, max_size=4), delimiter=st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [row.data["text"] for row in read_rows(path)] == texts


_FRAGMENTS = [
    b"text",
    b",",
    b'"',
    b"\n",
    b"\r",
    b"\0",
    b"[",
    b"]",
    b"{",
    b"}",
    b":",
    b"\xff\xfe",
    b"\xe9",
    b"sep=",
    b" ",
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(parts=st.lists(st.sampled_from(_FRAGMENTS), max_size=20), suffix=st.sampled_from(["csv", "json", "txt"]))
def test_any_bytes_give_rows_or_an_input_error(tmp_path_factory, parts, suffix):
    path = tmp_path_factory.getbasetemp() / f"noise.{suffix}"
    path.write_bytes(b"".join(parts))
    try:
        lines = [row.line for row in read_rows(path)]
    except InputError as error:
        assert path.name in str(error)
    else:
        assert lines == sorted(lines)
